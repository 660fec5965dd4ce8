"""How much a 10 × 10 sweep of overlap and proximity shares, in CPU time with start-up aside.

python benchmarks/sweep.py DUC2006_FOLDER
"""

import argparse
import tempfile
from pathlib import Path

from common import cpu_seconds, read_topics

import qfsum
from qfsum.jobs.artifact import open_wordnet
from qfsum.jobs.scoring import METRIC_SETS
from qfsum.jobs.sweep.grid import read_grid
from qfsum.schemas.config import flatten, resolve
from qfsum.summarizer.analysis import analyse
from qfsum.summarizer.model.weights import shipped_weights
from qfsum.summarizer.pipeline import summarize_topic
from qfsum.summarizer.rouge import References
from qfsum.summarizer.single import as_documents
from qfsum.summarizer.steps import Steps

GRID = Path(__file__).parent.parent / "examples/sweeps/figure2.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    folder = parser.parse_args().input
    settings = [entry.settings for entry in read_grid(GRID, None, resolve).configurations]
    with tempfile.TemporaryDirectory() as out:
        runs = [
            cpu_seconds(qfsum.run, folder, f"{out}/{number}", settings=flatten(each), workers=1)
            for number, each in enumerate(settings[::11])
        ][1:]  # the first is the start-up
        swept = cpu_seconds(qfsum.sweep, folder, GRID, f"{out}/sweep", workers=1)

    # The steps that depend on the graph's weights, and the scoring of each summary, with all else in memory.
    unshared = 0.0
    for topic in read_topics(folder):
        collection, references, step = (
            analyse(as_documents(topic.documents)),
            References(topic.references, 250),
            Steps(),
        )
        for number, each in enumerate([resolve("paper", settings={"similarity.proximity": 2}), *settings]):
            before = sum(step.seconds.values())
            summary = summarize_topic(collection, topic.query, each, open_wordnet(None, []), shipped_weights(), step)
            scoring = cpu_seconds(references.score, summary.text, METRIC_SETS["standard"])
            unshared += (sum(step.seconds.values()) - before + scoring) * (number > 0)
    separate = len(settings) * sum(runs) / len(runs)
    print(f"The sweep: {swept:.1f} s, {swept / unshared:.2f} times the {unshared:.1f} s of stages that it cannot share")
    print(f"and {swept / separate:.2f} times the {separate:.0f} s of {len(settings)} runs (from {len(runs)} of them)")


if __name__ == "__main__":
    main()
