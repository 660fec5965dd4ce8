"""`qfsum settings`."""

import json
from typing import Any

import click

from qfsum.jobs.cli.options import settings_options


@click.command()
@settings_options
@click.option("--markdown", is_flag=True, help="Print a table instead.")
def settings(markdown: bool, **options: Any) -> None:
    """Print every setting with its meaning, as a file for --config."""
    from qfsum.schemas.config import flatten, keys, resolve, to_toml

    resolved = resolve(**options)
    if not markdown:
        click.echo(to_toml(resolved), nl=False)
        return
    click.echo("| key | default | values | symbol | meaning |\n| --- | --- | --- | --- | --- |")
    for name, value in flatten(resolved).items():
        key = keys()[name]
        cells = (
            f"`{name}`",
            f"`{json.dumps(value)}`",
            key.allowed,
            key.schema.get("title", ""),
            key.schema["description"],
        )
        click.echo(f"| {' | '.join(cells)} |")
