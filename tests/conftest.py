import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

import qfsum
from qfsum.jobs.artifact import open_wordnet

from support import EXAMPLE, contents

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def wordnet():
    return open_wordnet(None, [])


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The example's rows at 100 words."""
    out = tmp_path_factory.mktemp("undisturbed")
    qfsum.run(EXAMPLE, out, words=100, workers=1)
    return contents(out)


class Cluster:
    """A real `dask scheduler` and `dask worker` processes on loopback."""

    def __init__(self, folder, options=()):
        self.folder, self.options, self.processes = folder, options, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **environment):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)

    def _start(self, *arguments, **environment):
        loopback = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, (*arguments, *loopback, *self.options))],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            cwd=self.folder,
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process


@contextmanager
def running_cluster(folder, options=()):
    started = Cluster(folder, options)
    try:
        yield started
    finally:
        for process in started.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started
