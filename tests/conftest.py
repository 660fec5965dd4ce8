import json
import logging
import os
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

import qfsum
from qfsum.jobs.artifact import open_wordnet
from qfsum.jobs.storage import locate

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

    def add_worker(self, nanny=False, **environment):
        return self._start("worker", self.address, "--nthreads", "1", *["--no-nanny"] * (not nanny), **environment)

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


@pytest.fixture(scope="session")
def s3():
    """The URL of a bucket on an S3 server on loopback."""
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    logging.getLogger("werkzeug").disabled = True
    variables = {
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "AWS_ACCESS_KEY_ID": "dummy-key",
        "AWS_SECRET_ACCESS_KEY": "dummy-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "QFSUM_LEASE_SECONDS": "2",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        locate("s3://lake").fs.mkdir("lake")
        yield "s3://lake"
    server.stop()


@pytest.fixture(params=["disk", "s3"])
def root(request, tmp_path):
    """An empty folder, once on disk and once on S3."""
    return f"{request.getfixturevalue('s3')}/{uuid.uuid4().hex}" if request.param == "s3" else str(tmp_path / "root")
