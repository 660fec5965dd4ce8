"""Make any amount of distinct, realistic text from a few real topics."""

import random
from collections.abc import Sequence

from common import Topic

_SWAPPED_SHARE = 0.2


class Variants:
    """A variant of an article has a fifth of its words swapped for others of its topic, so it copies none."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self.topics = topics
        self._words = [[document["text"].split(" ") for document in topic.documents] for topic in topics]
        self._stock = [[word for words in own for word in words if word.isalpha()] for own in self._words]

    def articles(self, seed: int) -> list[str]:
        """A variant of each document of topic `seed` modulo the number of topics."""
        chance, number = random.Random(seed), seed % len(self.topics)
        texts = []
        for original in self._words[number]:
            words, count = original.copy(), int(_SWAPPED_SHARE * len(original))
            places, others = chance.choices(range(len(words)), k=count), chance.choices(self._stock[number], k=count)
            for place, other in zip(places, others, strict=True):
                if words[place].isalpha():
                    words[place] = other
            texts.append(" ".join(words))
        return texts
