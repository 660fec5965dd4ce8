"""Plots as SVG images. As images they can run no script, and their styles need no exception in the page's policy."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from qfsum.jobs.report.rows import clip
from qfsum.jobs.report.tally import EDGES, Scores

BLUE, PALE, ORANGE, GREY = "#2563a8", "#9dbde0", "#c2570c", "#5b6675"
_MAX_BARS = 30
_STYLE: dict = {
    "text.parse_math": False,  # a `$` in a user's value is no formula
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "qfsum",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), GREY),
}


@dataclass(slots=True)
class Plot:
    caption: str
    url: str = ""


@contextmanager
def drawing(plot: Plot, height: float = 2.5) -> Iterator[Axes]:
    """Sets `plot.url` to what was drawn."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((3.8, height), layout="constrained")
        yield figure.subplots()
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    plot.url = "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def label(text: str, length: int = 40) -> str:
    """XML cannot hold control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in clip(text, length))


def histogram(metric: str, scores: Scores) -> Plot:
    first, last = np.flatnonzero(scores.counts)[[0, -1]]
    step = (last - first) // min(_MAX_BARS, 5 + int(scores.counts.sum() ** 0.5)) + 1
    starts = np.arange(first, last + 1, step)
    plot = Plot(f"{metric}: mean {scores.mean:.4f} over {scores.counts.sum():,} topics")
    with drawing(plot, 2.1) as axes:
        heights, width = np.add.reduceat(scores.counts, starts), step * (EDGES[1] - EDGES[0])
        axes.bar(EDGES[starts], heights, width, align="edge", color=PALE, edgecolor="white", linewidth=0.5)
        axes.axvline(scores.mean, color=BLUE)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_locator(MaxNLocator(6))
        axes.set(xlabel=label(metric), ylabel="topics")
    return plot
