"""A sweep's configurations, best first."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from qfsum.jobs.manifest import Manifest
from qfsum.jobs.output import read_part
from qfsum.jobs.storage import Location

MAX_ROWS = 200


@dataclass(frozen=True, slots=True)
class Leaderboard:
    table: pa.Table
    metric: str
    varied: list[str]
    best: str
    baseline: str

    @property
    def other_metrics(self) -> list[str]:
        names = self.table.column_names
        return [name for name in names if f"{name}_diff" in names and name != self.metric]

    @property
    def scores(self) -> np.ndarray:
        return self.table[self.metric].cast(pa.float64()).to_numpy()

    @property
    def is_baseline(self) -> np.ndarray:
        return self.table["config_id"].to_numpy() == self.baseline

    def shown_rows(self) -> list[dict[str, Any]]:
        """The top of the table, and the baseline wherever it ranks."""
        shown = np.flatnonzero((np.arange(len(self.table)) < MAX_ROWS) | self.is_baseline)
        rows = self.table.take(shown).to_pylist()
        return [row | {"rank": index + 1} for index, row in zip(shown.tolist(), rows, strict=True)]


def read_leaderboard(out: Location, manifest: Manifest) -> Leaderboard | None:
    """None for a plain run, and for a sweep that has ranked nothing."""
    sweep = manifest.sweep
    table = read_part(out, "leaderboard", 0) if sweep else None
    if sweep is None or table is None or not len(table) or sweep.metric not in table.column_names:
        return None
    # A sweep that stopped between its two writes may leave a leaderboard from another grid.
    if not {*sweep.varied} <= {*table.column_names} or sweep.best not in table["config_id"].to_pylist():
        return None
    return Leaderboard(table, sweep.metric, list(sweep.varied), sweep.best, sweep.baseline)
