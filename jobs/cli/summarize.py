"""`qfsum summarize`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import qfsum
from qfsum.jobs.cli.options import settings_options, wordnet_option
from qfsum.jobs.suffixes import TEXT_SUFFIXES
from qfsum.jobs.text_files import read_text
from qfsum.schemas.errors import InputError
from qfsum.schemas.limits import check_collection
from qfsum.schemas.records import Document


@click.command()
@click.option(
    "--query",
    "-q",
    default="",
    metavar="TEXT",
    help="What the summary should answer; by default it is general.",
)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@settings_options
@wordnet_option
def summarize(query: str, files: tuple[Path, ...], **options: Any) -> None:
    """Summarize text FILES, or folders of them, and print each sentence with its source."""
    found = list(dict.fromkeys(file for path in files for file in _text_files(path)))
    check_collection(sum(file.stat().st_size for file in found))
    summary = qfsum.summarize(query, list(map(_read, found)), **options)
    if not summary.sentences:
        raise InputError(str(summary.reason))
    if summary.reason and query:
        click.echo(f"note: {summary.reason}, so this summarizes them as a whole", err=True)
    numbers: dict[str, int] = {}
    for sentence in summary.sentences:
        click.echo(f"{sentence.text} [{numbers.setdefault(sentence.doc_id, len(numbers) + 1)}]")
    click.echo()
    for name, number in numbers.items():
        click.echo(f"[{number}] {name}")


def _text_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    found = [file for file in path.rglob("*") if file.suffix.lower() in TEXT_SUFFIXES and file.is_file()]
    visible = [file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    if not visible:
        raise InputError(f"{path} holds no text files ({', '.join(TEXT_SUFFIXES)})")
    yield from visible


def _read(file: Path) -> Document:
    try:
        return Document(click.format_filename(file), read_text(file.read_bytes(), file))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
