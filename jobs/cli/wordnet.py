"""`qfsum wordnet`."""

import tempfile
from pathlib import Path

import click

from qfsum.jobs.cli.options import wordnet_option
from qfsum.schemas.errors import InputError


@click.group()
def wordnet() -> None:
    """Build or inspect the WordNet similarity artifact."""


@wordnet.command()
@click.option("--out", metavar="URL", help="Where to write it.  [default: the cache]")
@click.option("--max-distance", type=int, help="Greatest distance to store.  [default: 4]")
def build(out: str | None, max_distance: int | None) -> None:
    """Build the artifact from the taxonomy in the package."""
    from qfsum.jobs.storage import locate
    from qfsum.summarizer.wordnet import cache
    from qfsum.summarizer.wordnet.build import DEFAULT_MAX_DISTANCE, build_artifact

    if out is None:
        if max_distance not in (None, DEFAULT_MAX_DISTANCE):
            raise InputError("--max-distance needs --out; the cache holds the default artifact")
        cache.install(path := cache.default_artifact())
        click.echo(path)
        return
    target = locate(out)
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "wordnet.parquet")
        build_artifact(built, DEFAULT_MAX_DISTANCE if max_distance is None else max_distance)
        target.write(built.read_bytes())
    click.echo(target)


@wordnet.command()
@click.argument("url", required=False)
def info(url: str | None) -> None:
    """Describe the artifact at URL, or the cached one."""
    from qfsum.jobs.artifact import read_artifact
    from qfsum.summarizer.wordnet import cache

    for name, value in cache.describe(read_artifact(url)).items():
        click.echo(f"{name}: {value}")


@wordnet.command()
@click.argument("word")
@click.option("--distance", default=1, show_default=True, help="Greatest distance to list.")
@wordnet_option
def neighbours(word: str, distance: int, wordnet: str | None) -> None:
    """List the words near WORD, with their distances."""
    from qfsum.jobs.artifact import open_wordnet

    artifact = open_wordnet(wordnet, [])
    if not (lemmas := artifact.lemmas(word.lower())):
        raise InputError(f"{word!r} is not in WordNet")
    pairs = {pair for lemma in lemmas for pair in zip(*artifact.neighbours(lemma), strict=True)}
    nearest: dict[str, int] = {}
    for steps, name in sorted((steps, artifact.words[other]) for other, steps in pairs if steps <= distance):
        nearest.setdefault(name, steps)
    click.echo("\n".join(f"{steps} {name}" for name, steps in nearest.items()))


@wordnet.command()
@click.argument("wordnet_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def taxonomy(wordnet_dir: Path, out: Path) -> None:
    """Remake the packaged taxonomy from Princeton's WordNet 3.0 files."""
    from qfsum.summarizer.wordnet.taxonomy import write_taxonomy

    write_taxonomy(wordnet_dir, out)
