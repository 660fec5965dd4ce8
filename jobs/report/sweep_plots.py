"""How the score moves with each varied setting, and with each pair."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from qfsum.jobs.report.leaderboard import Leaderboard
from qfsum.jobs.report.plots import BLUE, GREY, ORANGE, PALE, Plot, drawing, label

MAX_CURVES, MAX_HEAT_MAPS = 12, 6
_MAX_LEVELS, _BINS = 12, 6


@dataclass(frozen=True, slots=True)
class Setting:
    """Configurations fall into levels: one for each value or, with many numbers, for each range.

    Attributes:
        level: (configurations,) an index into `labels`.
        x, level_x: where each configuration and each level lies on an axis.
    """

    key: str
    labels: list[str]
    level: np.ndarray
    x: np.ndarray
    level_x: np.ndarray
    is_numeric: bool


@dataclass(frozen=True, slots=True)
class SettingPlots:
    curves: list[Plot]
    heat_maps: list[Plot]
    curves_left_out: int
    heat_maps_left_out: int


def plot_settings(board: Leaderboard) -> SettingPlots:
    """Where there are too many, the settings that move the score most are drawn."""
    is_scored = np.isfinite(board.scores)
    if not is_scored.any():
        return SettingPlots([], [], 0, 0)
    scores, is_baseline, table = board.scores[is_scored], board.is_baseline[is_scored], board.table.filter(is_scored)
    settings = [_setting(key, table[key].to_pylist()) for key in board.varied]
    settings.sort(key=lambda setting: -_means(setting, scores)[setting.level].var())
    # The baseline may lie off the grid, where it would hide a tie.
    pairs = [(a, b) for a, b in combinations(settings, 2) if not _are_tied(a, b, ~is_baseline)]
    place = {setting.key: number for number, setting in enumerate(settings)}
    pairs.sort(key=lambda pair: place[pair[1].key])
    return SettingPlots(
        [_curve(setting, scores, is_baseline, board.metric) for setting in settings[:MAX_CURVES]],
        [_heat_map(a, b, scores, board.metric) for a, b in pairs[:MAX_HEAT_MAPS]],
        len(settings[MAX_CURVES:]),
        len(pairs[MAX_HEAT_MAPS:]),
    )


def show_value(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _setting(key: str, values: list[Any]) -> Setting:
    if all(type(value) in (int, float) and np.isfinite(value) for value in values):
        x = np.array(values, float)
        distinct, level = np.unique(x, return_inverse=True)
        if len(distinct) <= _MAX_LEVELS:
            return Setting(key, [f"{value:g}" for value in distinct], level, x, distinct, True)
        _, level = np.unique(level * _BINS // len(distinct), return_inverse=True)
        groups = [x[level == number] for number in range(_BINS)]
        labels = [f"{group.min():.3g}–{group.max():.3g}" for group in groups]
        return Setting(key, labels, level, x, np.array([group.mean() for group in groups]), True)
    # Rows come best first, so the values that keep a level of their own are those of the best configurations.
    texts = [show_value(value) for value in values]
    names = list(dict.fromkeys(texts))
    labels = sorted(names) if len(names) <= _MAX_LEVELS else [*names[: _MAX_LEVELS - 1], "(others)"]
    numbers = {name: number for number, name in enumerate(labels)}
    level = np.array([numbers.get(text, len(labels) - 1) for text in texts])
    return Setting(key, [label(name, 18) for name in labels], level, level, np.arange(len(labels)), False)


def _are_tied(a: Setting, b: Setting, among: np.ndarray) -> bool:
    """Whether each level of one goes with just one of the other, so that a heat map would be a diagonal."""
    first, second = a.level[among].tolist(), b.level[among].tolist()
    return len({*zip(first, second, strict=True)}) == len({*first}) == len({*second})


def _means(setting: Setting, scores: np.ndarray) -> np.ndarray:
    return np.bincount(setting.level, scores) / np.bincount(setting.level)


def _curve(setting: Setting, scores: np.ndarray, is_baseline: np.ndarray, metric: str) -> Plot:
    plot, is_dense = Plot(setting.key), len(scores) > 300
    with drawing(plot) as axes:
        axes.plot(setting.x, scores, ".", color=PALE, markersize=2 if is_dense else 7, rasterized=is_dense)
        line = "o-" if setting.is_numeric else "o"
        axes.plot(setting.level_x, _means(setting, scores), line, color=BLUE, markersize=4)
        axes.plot(setting.x[is_baseline], scores[is_baseline], "D", color=GREY, fillstyle="none", markersize=7)
        axes.plot(setting.x[scores.argmax()], scores.max(), "*", color=ORANGE, markersize=10)
        if not setting.is_numeric:
            axes.set_xticks(setting.level_x, setting.labels, **_slant(setting))
            axes.set_xlim(-0.5, len(setting.labels) - 0.5)
        elif 0 < 50 * setting.x.min() < setting.x.max() and np.median(setting.x) < setting.x.max() / 4:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        axes.set(xlabel=label(setting.key), ylabel=label(metric))
    return plot


def _heat_map(a: Setting, b: Setting, scores: np.ndarray, metric: str) -> Plot:
    best = np.full((len(b.labels), len(a.labels)), np.nan)
    np.fmax.at(best, (b.level, a.level), scores)
    plot = Plot(f"{a.key} and {b.key}")
    with drawing(plot, 2.9) as axes:
        mesh = axes.pcolormesh(best, cmap="viridis", edgecolors="white", linewidth=0.5)
        axes.figure.colorbar(mesh, label=label(f"best {metric}"))
        axes.set_xticks(np.arange(len(a.labels)) + 0.5, a.labels, **_slant(a))
        axes.set_yticks(np.arange(len(b.labels)) + 0.5, b.labels)
        axes.set(xlabel=label(a.key), ylabel=label(b.key))
    return plot


def _slant(setting: Setting) -> dict[str, Any]:
    return {"rotation": 35, "ha": "right"} if sum(len(text) + 1 for text in setting.labels) > 28 else {}
