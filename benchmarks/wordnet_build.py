"""Time the WordNet artifact's build, unpacking and load in an empty cache, and print the peak memory.

Usage: python benchmarks/wordnet_build.py [--max-distance N]
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qfsum.summarizer.wordnet.build import DEFAULT_MAX_DISTANCE, build_artifact
from qfsum.summarizer.wordnet.cache import describe, install, load


@contextmanager
def measured(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # macOS counts in bytes, Linux in kibibytes.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{step:<14}{wall:8.3f} s wall{cpu:8.3f} s CPU   peak so far {peak / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--max-distance", type=int, default=DEFAULT_MAX_DISTANCE)
    max_distance = parser.parse_args().max_distance
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QFSUM_CACHE"] = folder
        path = Path(folder, "wordnet.parquet")
        with measured("build"):
            build_artifact(path, max_distance)
        with measured("install"):
            content_hash = install(path)
        with measured("install again"):
            install(path)
        with measured("load"):
            load(content_hash)
        print(describe(path))
        for file in (path, *Path(folder).glob("*.arrow")):
            print(f"{file.suffix:<14}{file.stat().st_size / 1e6:8.1f} MB")


if __name__ == "__main__":
    main()
