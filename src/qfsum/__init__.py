"""Query-focused multi-document summarization.

Each function imports what it needs when called, so that `import qfsum` and `qfsum --help` are quick.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from qfsum.schemas.errors import InputError, QfsumError
from qfsum.schemas.records import AnyPath, Document, ExpansionTerm, Sentence, Summary

if TYPE_CHECKING:
    from distributed import Client

    from qfsum.jobs.manifest import Manifest
    from qfsum.summarizer.rouge import Score
    from qfsum.summarizer.single import Source

__version__ = "0.1.0"
__all__ = [
    "Document",
    "ExpansionTerm",
    "InputError",
    "QfsumError",
    "Sentence",
    "Summary",
    "order",
    "rouge",
    "run",
    "summarize",
    "sweep",
]

AnySentence = TypeVar("AnySentence", bound=str | Sentence)


def summarize(
    query: str,
    documents: Iterable[Source],
    words: int | None = None,
    *,
    preset: str | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    wordnet: AnyPath | None = None,
) -> Summary:
    """Summarize `documents` for `query` in at most `words` words (250 unless a setting says otherwise).

    Args:
        documents: strings, or dicts with `text` and optionally `doc_id`, `title` and `date`. Other keys come
            back in each sentence's `extra`.
        preset, config, settings: a preset's name, a TOML file and dotted keys; a later one wins.
        wordnet: a path or URL of the WordNet artifact. By default it is built once and cached.
    """
    from qfsum.jobs.artifact import open_wordnet
    from qfsum.schemas.config import resolve
    from qfsum.summarizer import single

    resolved = resolve(preset, config, settings, words)
    return single.summarize(query, documents, resolved, open_wordnet(wordnet, [resolved]))


def order(
    sentences: Iterable[AnySentence],
    documents: Iterable[Source],
    query: str = "",
    *,
    method: str | None = None,
    preset: str | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
) -> list[AnySentence]:
    """Return `sentences`, which need not come from `documents`, in reading order.

    `method` is short for the setting `ordering.method`.
    """
    from qfsum.schemas.config import resolve
    from qfsum.summarizer.model.weights import load_weights
    from qfsum.summarizer.single import reading_order

    if isinstance(sentences, str):
        raise InputError("sentences must be a list of sentences, not one string")
    resolved = resolve(preset, config, {**(settings or {}), **({"ordering.method": method} if method else {})})
    given = list(sentences)
    return [
        given[index] for index in reading_order(given, documents, query or "", resolved, load_weights(resolved.weights))
    ]


def rouge(
    summary: str | Summary,
    references: str | Sequence[str],
    words: int | None = None,
    *,
    metrics: Sequence[str] | None = None,
    jackknife: bool = False,
) -> dict[str, Score]:
    """Recall, precision and F1 by metric (all five by default), as ROUGE-1.5.5 gives them with stemming.

    Texts hold one sentence a line. With `words`, all are cut at that many words.
    """
    from qfsum.summarizer.rouge import METRICS, References

    texts = [references] if isinstance(references, str) else list(references)
    text = summary if isinstance(summary, str) else summary.text
    try:
        return References(texts, words or None).score(text, metrics or METRICS, jackknife)
    except ValueError as error:
        raise InputError(str(error)) from None


def run(
    input: AnyPath | None,
    out: AnyPath,
    client: Client | None = None,
    *,
    words: int | None = None,
    preset: str | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Manifest:
    """Summarize every topic of `input` into the tables under `out`, and return what `run.json` holds.

    `client` is a Dask client to use. `options` are the fields of `qfsum.jobs.options.Options`, which match
    those of the command. Raises `InputError` for bad input and `QfsumError` for a fault; topics that failed
    are counted in the result.
    """
    from qfsum.jobs.options import Configuration, Options
    from qfsum.jobs.run import run_job
    from qfsum.schemas.config import resolve
    from qfsum.summarizer.model.weights import read_weights

    resolved = resolve(preset, config, settings, words)
    return run_job(
        Options(input, out, client=client, **options), [Configuration(resolved, read_weights(resolved.weights))]
    )


def sweep(
    input: AnyPath | None,
    grid: AnyPath | Mapping[str, Any],
    out: AnyPath,
    client: Client | None = None,
    *,
    words: int | None = None,
    preset: str | None = None,
    config: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Manifest:
    """As `run`, for each configuration of `grid`, a TOML file or its contents. Also writes `out`/leaderboard."""
    from qfsum.jobs.options import Options
    from qfsum.jobs.sweep import run_sweep
    from qfsum.jobs.sweep.grid import read_grid
    from qfsum.schemas.config import resolve

    configurations = read_grid(grid, preset, lambda name: resolve(name, config, settings, words))
    return run_sweep(Options(input, out, client=client, **options), configurations)
