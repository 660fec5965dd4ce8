"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

from qfsum.jobs.logs import set_format

Command = Callable[..., Any]


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for value in values:
        name, has_sign, right = value.partition("=")
        if not has_sign:
            raise click.BadParameter(f"{value!r} is not of the form {option.metavar}")
        pairs[name.strip()] = right.strip()
    return pairs


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


settings_options = _together(
    click.option("--words", type=int, help="Budget in words.  [default: 250]"),
    click.option("--preset", metavar="NAME", help="Named settings: default, paper, ..."),
    click.option("--config", metavar="FILE.toml", help="Settings file; it overrides the preset."),
    click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="One setting; it overrides the file. `qfsum settings` lists them.",
    ),
)
wordnet_option = click.option(
    "--wordnet", metavar="URL", envvar="QFSUM_WORDNET", help="A shared copy of the WordNet artifact."
)
column_option = click.option(
    "--column",
    "columns",
    metavar="STANDARD=YOURS",
    multiple=True,
    callback=_pairs,
    help="Read a column under another name, as text=body or documents.text=body.",
)
input_options = _together(
    click.option("--topics", metavar="URL", help="The topics table, if not in INPUT."),
    click.option("--documents", metavar="URL", help="The documents table, if not in INPUT."),
    click.option("--references", metavar="URL", help="The references table, if not in INPUT."),
    column_option,
    click.option("--date-order", metavar="dmy|mdy|ymd", help="How to read a date such as 03/02/2026."),
)
job_options = _together(
    click.argument("input", required=False),
    click.option("--out", required=True, metavar="OUT", help="Folder or URL for the output tables."),
    settings_options,
    input_options,
    click.option("--query", metavar="TEXT", help="Use no topics table: ask this of every collection."),
    click.option("--group-by", metavar="COLUMN", help="Use no topics table: each value of this column is a topic."),
    click.option(
        "--keep-column",
        "keep_columns",
        metavar="NAME",
        multiple=True,
        help="Copy a document column to sentences.",
    ),
    click.option("--search", is_flag=True, help="Each query finds its own documents in the whole table."),
    click.option("--since", metavar="WHEN", help="Use documents from this UTC date, or from a span such as 7d ago."),
    click.option("--until", metavar="WHEN", help="Use documents before this UTC date, or before a span ago."),
    click.option("--as-of", metavar="DATE", help="What spans count back from.  [default: now]"),
    wordnet_option,
    click.option("--workers", type=int, help="Local processes; 1 is this one.  [default: by size of input]"),
    click.option("--scheduler", metavar="ADDRESS", help="Use a running Dask cluster."),
    click.option("--wait", default=600.0, show_default=True, help="Seconds that the cluster may have no worker."),
    click.option("--deadline", default=600.0, show_default=True, help="Seconds that one topic may take."),
    click.option("--reuse", metavar="EARLIER_OUT", help="Take unchanged results from an earlier output."),
    click.option("--only", metavar="TOPIC_ID", multiple=True, help="Run just this topic, and keep the others' rows."),
    click.option("--delta", metavar="URL", help="Also publish the tables there as Delta Lake tables."),
    click.option("--force", is_flag=True, help="Go on despite lost topics, other files in OUT, or near ids."),
    click.option("--dry-run", is_flag=True, help="Check the input, and say what would be computed and why."),
    click.option(
        "--log-format",
        type=click.Choice(["text", "json"]),
        default="text",
        show_default=True,
        is_eager=True,
        expose_value=False,
        callback=lambda context, option, value: set_format(value),
        help="Progress and closing lines as text, or as one JSON object a line.",
    ),
)
