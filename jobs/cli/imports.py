"""`qfsum import`."""

from pathlib import Path

import click

from qfsum.jobs.logs import logger

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group("import")
def imports() -> None:
    """Turn a data set's own files into the input tables."""


@imports.command()
@click.option("--documents", required=True, type=_FOLDER, metavar="DIR", help="The unpacked documents.")
@click.option("--topics", required=True, type=_FILE, metavar="FILE", help="The topic statements, in SGML.")
@click.option("--models", type=_FOLDER, metavar="DIR", help="The human summaries, for a references table.")
@click.option("--out", required=True, metavar="DIR", help="Folder or URL for the tables.")
def duc(documents: Path, topics: Path, models: Path | None, out: str) -> None:
    """Read one year of NIST's DUC 2005 to 2007 main task."""
    from qfsum.jobs.duc import read_duc
    from qfsum.jobs.output import write_parquet
    from qfsum.jobs.storage import locate, storage_faults

    with storage_faults():
        folder = locate(out)
        tables = read_duc(documents, topics, models)
        for name, table in tables.items():
            write_parquet(folder / f"{name}.parquet", table)
    if models:
        bare = set(tables["topics"]["topic_id"].to_pylist()) - set(tables["references"]["topic_id"].to_pylist())
        if bare:
            logger.warning("%s has no human summary for %s", models, ", ".join(sorted(bare)))
    click.echo(", ".join(f"{len(table):,} {name}" for name, table in tables.items()) + f": {folder}")
