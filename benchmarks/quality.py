"""ROUGE and ordering figures with 95% confidence intervals, for docs/quality.md.

python benchmarks/quality.py rouge FOLDER --words 250 [--no-cut] [--sumy]
python benchmarks/quality.py ordering FOLDER
python benchmarks/quality.py pooled FOLDER
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from common import Topic, read_topics
from scipy.stats import bootstrap

import qfsum
from qfsum.jobs.artifact import open_wordnet
from qfsum.schemas.config import resolve
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.model.weights import shipped_weights
from qfsum.summarizer.ordering.evaluation import ordering_tau
from qfsum.summarizer.pipeline import summarize_topic
from qfsum.summarizer.single import as_documents
from qfsum.summarizer.steps import Steps

METRICS = ("ROUGE-1", "ROUGE-2", "ROUGE-SU4")


def interval(values: Sequence[float], topics: Sequence[Topic], digits: int = 2) -> str:
    """The mean, and its interval from resampling whole collections."""
    group = np.unique([topic.documents[0]["collection_id"] for topic in topics], return_inverse=True)[1]
    totals = np.bincount(group, values), np.bincount(group)
    low, high = bootstrap(
        totals, lambda sums, counts: sums.sum() / counts.sum(), paired=True, rng=0
    ).confidence_interval
    return f"{fmean(values):.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def print_rouge(name: str, texts: Sequence[str], topics: Sequence[Topic], cut: int | None) -> None:
    scores = [qfsum.rouge(text, t.references, cut, metrics=METRICS) for text, t in zip(texts, topics, strict=True)]
    cells = (interval([100 * score[metric].f1 for score in scores], topics) for metric in METRICS)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def ours(preset: str, topic: Topic, words: int) -> str:
    return qfsum.summarize(topic.query, topic.documents, words, preset=preset).text


def rouge(topics: Sequence[Topic], arguments: argparse.Namespace) -> None:
    systems: dict[str, Callable[[Topic, int], str]] = {name: partial(ours, name) for name in ("default", "paper")}
    if arguments.sumy:
        from peers import PEERS

        systems["sumy LexRank"] = PEERS["sumy LexRank"]
    for name, system in systems.items():
        texts = [system(topic, arguments.words) for topic in topics]
        print_rouge(name, texts, topics, None if arguments.no_cut else arguments.words)


def ordering(topics: Sequence[Topic], arguments: argparse.Namespace) -> None:
    """Kendall's τ between each reference and its shuffled sentences put in order."""
    for method, dated in [
        ("fitted", True),
        ("fitted", False),
        *((m, True) for m in ("chronological", "ho", "mo", "po")),
    ]:
        taus = []
        for topic in topics:
            documents = [document if dated else {"text": document["text"]} for document in topic.documents]
            settings = resolve(settings={"ordering.method": method})
            taus.append(
                ordering_tau(topic.references, as_documents(documents), topic.query, settings, shipped_weights())
            )
        print(f"| {method}{'' if dated else ', without dates'} | {interval(taus, topics, 3)} |", flush=True)


def pooled(topics: Sequence[Topic], arguments: argparse.Namespace) -> None:
    """Every query against all the documents as one collection."""
    collection = analyse(as_documents(document for topic in topics for document in topic.documents))
    shared = resolve(words=arguments.words), open_wordnet(None, []), shipped_weights(), Steps()
    summaries = [summarize_topic(collection, topic.query, *shared) for topic in topics]
    own = [
        sentence.doc_id in {document["doc_id"] for document in topic.documents}
        for topic, summary in zip(topics, summaries, strict=True)
        for sentence in summary.sentences
    ]
    print(f"{fmean(own):.1%} of the sentences come from the topic's own documents")
    print_rouge("pooled", [summary.text for summary in summaries], topics, arguments.words)
    print_rouge("apart", [ours("default", topic, arguments.words) for topic in topics], topics, arguments.words)


def main() -> None:
    figures = {figure.__name__: figure for figure in (rouge, ordering, pooled)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figure", choices=figures)
    parser.add_argument("input", type=Path)
    parser.add_argument("--words", type=int, default=250)
    parser.add_argument("--no-cut", action="store_true")
    parser.add_argument("--sumy", action="store_true")
    arguments = parser.parse_args()
    figures[arguments.figure](read_topics(arguments.input), arguments)


if __name__ == "__main__":
    main()
