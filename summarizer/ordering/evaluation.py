"""Evaluate an ordering method on reference summaries. No summary is made from them."""

from collections.abc import Sequence
from statistics import fmean

from qfsum.schemas.records import Document
from qfsum.schemas.settings import Settings
from qfsum.summarizer.documents import content_id
from qfsum.summarizer.model.weights import Weights
from qfsum.summarizer.ordering.fitting import reference_sentences
from qfsum.summarizer.ordering.tau import kendall_tau
from qfsum.summarizer.single import reading_order


def ordering_tau(
    references: Sequence[str], documents: Sequence[Document], query: str, settings: Settings, weights: Weights
) -> float | None:
    """Mean Kendall's τ between each reference and its shuffled sentences put in order; None if none has two."""
    taus = []
    for sentences in map(reference_sentences, references):
        if len(sentences) > 1:
            shuffled = sorted(range(len(sentences)), key=lambda index: content_id(sentences[index], "shuffle", None))
            order = reading_order([sentences[index] for index in shuffled], documents, query, settings, weights)
            taus.append(kendall_tau([shuffled[index] for index in order]))
    return fmean(taus) if taus else None
