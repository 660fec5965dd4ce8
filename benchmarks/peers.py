"""CPU time from raw text to ordered summary, against sumy and summa.

    python benchmarks/peers.py DUC2006_FOLDER

A few topics find the fastest peer. Then that peer and qfsum each summarize every topic once, so qfsum
starts with empty caches of stems and lemmas.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from common import Topic, cpu_seconds, read_topics
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from summa.summarizer import summarize as summa_summarize
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

import qfsum

STOP_WORDS = get_stop_words("english")


class OfflineTokenizer(Tokenizer):
    """sumy's tokenizer with an untrained Punkt, as the trained one has to be downloaded."""

    def _get_sentence_tokenizer(self, language: str) -> PunktSentenceTokenizer:
        return PunktSentenceTokenizer()

    def _get_word_tokenizer(self, language: str) -> NLTKWordTokenizer:
        return NLTKWordTokenizer()


def joined(topic: Topic) -> str:
    return "\n\n".join(document["text"] for document in topic.documents)


def sumy_summary(method: Any, topic: Topic, words: int) -> str:
    """The best-rated sentences until the budget is full."""

    def fill(by_rating: list[Any]) -> list[Any]:
        chosen: list[Any] = []
        while by_rating and sum(len(str(info.sentence).split()) for info in chosen) < words:
            chosen.append(by_rating.pop(0))
        return chosen

    summarizer = method(Stemmer("english"))
    summarizer.stop_words = STOP_WORDS
    document = PlaintextParser.from_string(joined(topic), OfflineTokenizer("english")).document
    return "\n".join(map(str, summarizer(document, fill)))


PEERS: dict[str, Callable[[Topic, int], str]] = {
    "sumy LSA": partial(sumy_summary, LsaSummarizer),
    "sumy LexRank": partial(sumy_summary, LexRankSummarizer),
    "sumy TextRank": partial(sumy_summary, TextRankSummarizer),
    "summa": lambda topic, words: summa_summarize(joined(topic), words=words),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--preset", default="default")
    arguments = parser.parse_args()
    topics = read_topics(arguments.input)

    sample = topics[:: max(len(topics) // 4, 1)]
    seconds = {name: sum(cpu_seconds(peer, topic, 250) for topic in sample) for name, peer in PEERS.items()}
    for name, total in seconds.items():
        print(f"{name}: {total / len(sample):.2f} s a topic, on {len(sample)} topics")
    fastest = min(seconds, key=seconds.__getitem__)

    qfsum.summarize("start", ["This loads the libraries.", "They start once."], preset=arguments.preset)
    summarize = partial(qfsum.summarize, words=250, preset=arguments.preset)
    ours = sum(cpu_seconds(summarize, topic.query, topic.documents) for topic in topics)
    theirs = sum(cpu_seconds(PEERS[fastest], topic, 250) for topic in topics)
    print(f"On {len(topics)} topics, {fastest}: {1000 * theirs / len(topics):.0f} ms a topic")
    print(f"qfsum {arguments.preset}: {1000 * ours / len(topics):.1f} ms a topic, {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
