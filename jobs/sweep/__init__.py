"""Run many configurations as one job, and rank them."""

from functools import partial

from qfsum.jobs.manifest import Manifest
from qfsum.jobs.options import Options
from qfsum.jobs.run import run_job
from qfsum.jobs.sweep.grid import Grid
from qfsum.jobs.sweep.leaderboard import write_leaderboard


def run_sweep(options: Options, grid: Grid) -> Manifest:
    return run_job(options, grid.configurations, partial(write_leaderboard, grid))
