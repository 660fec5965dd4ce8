"""Turn sentence indices into the records that users see."""

import numpy as np

from qfsum.schemas.records import Sentence
from qfsum.summarizer.analysis import Collection
from qfsum.summarizer.arrays import Floats, Ints, best_first
from qfsum.summarizer.vectors import Vectors


def summary_sentences(collection: Collection, scores: Floats, order: Ints, cut: int | None) -> tuple[Sentence, ...]:
    """With `cut`, the last keeps only that many words."""
    last = len(order) - 1
    return tuple(
        _sentence(collection, scores, index, position, cut if position == last else None)
        for position, index in enumerate(order.tolist())
    )


def other_candidates(collection: Collection, vectors: Vectors, scores: Floats, chosen: Ints) -> tuple[Sentence, ...]:
    others = vectors.lengths > 0
    others[chosen] = False
    return tuple(_sentence(collection, scores, index) for index in best_first(scores).tolist() if others[index])


def _sentence(
    collection: Collection, scores: Floats, index: int, position: int | None = None, cut: int | None = None
) -> Sentence:
    text = collection.texts[index]
    if cut is not None:
        text = text[: len(text) - len(text.split(maxsplit=cut)[-1])].rstrip()
    document = collection.documents[collection.document[index]]
    start = int(collection.start[index])
    return Sentence(
        position=position,
        score=float(np.float32(scores[index])),
        doc_id=document.doc_id,
        start=start,
        end=start + len(text),
        text=" ".join(text.split()),
        title=document.title,
        date=document.date,
        extra=document.extra,
    )
