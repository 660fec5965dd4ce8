"""`qfsum sweep`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import qfsum
from qfsum.jobs.cli.options import job_options
from qfsum.jobs.cli.run import closing_lines, finish

if TYPE_CHECKING:
    from qfsum.jobs.manifest import Manifest, SweepResult

_ROWS_SHOWN = 15


@click.command()
@click.option("--grid", required=True, metavar="GRID.toml", help="The configurations to try.")
@job_options
def sweep(**options: Any) -> None:
    """Run many configurations on INPUT, and rank them on a leaderboard."""
    manifest = qfsum.sweep(**options)
    board = _leaderboard_lines(manifest, manifest.sweep, options["out"]) if manifest.sweep else []
    finish(manifest, [*board, *closing_lines(manifest, "results")])


def _leaderboard_lines(manifest: Manifest, result: SweepResult, out: str) -> list[str]:
    from qfsum.jobs.output import read_part
    from qfsum.jobs.storage import locate

    rows, metric = read_part(locate(out), "leaderboard", 0).to_pylist(), result.metric  # type: ignore[union-attr]
    if metric not in rows[0]:
        return [f"No topic has a score for {metric}, so the leaderboard is not ranked."]
    lines = ["  ".join(f"{name:>11}" for name in (*manifest.rouge, "p")) + "  configuration"]
    for row in rows[:_ROWS_SHOWN]:
        cells = [f"{100 * row[name]:11.2f}" for name in manifest.rouge]
        test = "baseline" if row["config_id"] == result.baseline else f"{row[f'{metric}_p']:.3f}"
        lines.append("  ".join([*cells, f"{test:>11}", row["name"]]))
    lines += [f"... and {len(rows) - _ROWS_SHOWN} more"] * (len(rows) > _ROWS_SHOWN)
    if result.cross_validated is not None:
        lines.append(f"Picking the best by {metric} scores {100 * result.cross_validated:.2f} on held-out collections")
    if result.fitted_topics:
        lines.append(f"The weights were fitted on {result.fitted_topics} of these topics, which flatters their scores")
    return [*lines, f"Best settings: {manifest.out}/best.toml"]
