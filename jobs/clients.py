"""Start or join a Dask cluster, and give its workers the WordNet artifact."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path

import dask
from distributed import Client, LocalCluster, Worker, WorkerPlugin

from qfsum.jobs import process, sandbox
from qfsum.jobs.versions import refuse_other_versions, result_versions
from qfsum.schemas.errors import InputError, QfsumError
from qfsum.summarizer.wordnet import cache

_LOCAL_CONFIG = {
    "distributed.worker.profile.enabled": False,
    # The job keeps nothing on workers that they could spill, and a paused worker would only stall it.
    "distributed.worker.memory.pause": False,
    "distributed.nanny.pre-spawn-environ": process.ENVIRONMENT,
}


class WordNetBroadcast(WorkerPlugin):
    """The scheduler keeps a plugin and hands it to each worker once, also to those that join later.

    A scattered future would be lost with the workers that hold it.
    """

    idempotent = True

    def __init__(self, parquet: bytes, content_hash: str) -> None:
        self.parquet = parquet
        self.name = f"qfsum-wordnet-{content_hash}"

    def setup(self, worker: Worker) -> None:
        cache.install(self.parquet)


def prepare_workers(client: Client, parquet: Path | bytes, content_hash: str) -> None:
    """Refuse workers with other versions, and broadcast the artifact."""
    try:
        for versions in client.run(result_versions).values():
            refuse_other_versions(result_versions(), versions)
        data = parquet.read_bytes() if isinstance(parquet, Path) else parquet
        client.register_plugin(WordNetBroadcast(data, content_hash))
    except (ImportError, AttributeError) as error:
        raise InputError(f"the scheduler and every worker need this version of qfsum ({error})") from None


@contextmanager
def local_cluster(workers: int) -> Iterator[Client]:
    """Single-threaded worker processes that listen on loopback only."""
    with (
        _script_not_imported(),
        dask.config.set(_LOCAL_CONFIG),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            preload=process.__name__,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(sandbox.warm_up)
        yield client


def connect(address: str) -> Client:
    """A `tls://` address takes its certificates from Dask's configuration."""
    try:
        return Client(address, set_as_default=False)
    except OSError as error:
        raise QfsumError(f"cannot reach the scheduler: {error}") from None
    except (ValueError, TypeError) as error:
        raise InputError(f"--scheduler {address}: {error}") from None


@contextmanager
def _script_not_imported() -> Iterator[None]:
    """Spawned workers would run the caller's script again, and start the job again if it has no main guard.

    `multiprocessing` skips that for a main module whose spec is named `__main__`.
    """
    main = sys.modules["__main__"]
    spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = spec
