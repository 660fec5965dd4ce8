"""`qfsum run`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

import qfsum
from qfsum.jobs.cli.options import job_options
from qfsum.jobs.logs import is_json

if TYPE_CHECKING:
    from qfsum.jobs.manifest import Manifest

SOME_FAILED = 3


@click.command()
@job_options
def run(**options: Any) -> None:
    """Summarize every topic of INPUT into Parquet tables.

    INPUT is a folder or URL with the tables topics, documents and, optionally, references.
    """
    manifest = qfsum.run(**options)
    finish(manifest, closing_lines(manifest))


def finish(manifest: Manifest, lines: list[str]) -> None:
    import msgspec

    click.echo(msgspec.json.encode(manifest) if is_json() else "\n".join(lines))
    sys.exit(SOME_FAILED if manifest.failed else 0)


def closing_lines(manifest: Manifest, unit: str = "topics") -> list[str]:
    total = manifest.computed + manifest.reused + manifest.failed
    if not manifest.complete:
        causes = "".join(f"\n  {count} {cause}" for cause, count in manifest.changes.items())
        return [f"Dry run: {manifest.computed} of {total} {unit} would be computed, {manifest.reused} reused{causes}"]
    lines = [
        f"{total} {unit} in {manifest.seconds['total']:.1f} s: "
        f"{manifest.computed} computed, {manifest.reused} reused, {manifest.failed} failed",
        "Status: " + ", ".join(f"{count} {status}" for status, count in sorted(manifest.statuses.items())),
    ]
    if unmatched := [f"{count} {name}" for name, count in manifest.unmatched.items() if count]:
        lines.append("Left out or unmatched: " + ", ".join(unmatched))
    if manifest.rouge and not manifest.sweep:
        lines.append("Mean F1 × 100: " + ", ".join(f"{name} {100 * f1:.2f}" for name, f1 in manifest.rouge.items()))
    return [*lines, f"Output: {manifest.out}"]
