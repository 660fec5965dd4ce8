"""`report.html`: one page, needing no network, about a run or a sweep."""

from qfsum.jobs.manifest import read_manifest
from qfsum.jobs.report import plots
from qfsum.jobs.report.leaderboard import read_leaderboard
from qfsum.jobs.report.page import render
from qfsum.jobs.report.sweep_plots import plot_settings
from qfsum.jobs.report.tally import tally_results
from qfsum.jobs.report.topics import sample_topics
from qfsum.jobs.storage import Location, storage_faults
from qfsum.schemas.errors import InputError

REPORT = "report.html"


def write_report(out: Location) -> Location:
    with storage_faults():
        manifest = read_manifest(out)
        if manifest is None:
            raise InputError(f"{out} holds no run; give the --out folder of qfsum run or qfsum sweep")
        board = read_leaderboard(out, manifest)
        tally = tally_results(out, manifest.parts, board.best if board else None)
        page = render(
            out=out,
            manifest=manifest,
            board=board,
            tally=tally,
            topics=sample_topics(out, manifest.parts, tally.config_id),
            setting_plots=plot_settings(board) if board else None,
            score_plots=[plots.histogram(name, scores) for name, scores in sorted(tally.scores.items())],
        )
        (out / REPORT).write(page.encode())
    return out / REPORT
