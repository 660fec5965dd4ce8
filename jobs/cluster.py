"""Start or join a Dask cluster, and give its workers the WordNet artifact."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path

from distributed import Client, LocalCluster, Worker, WorkerPlugin

from qfsum.schemas.errors import QfsumError
from qfsum.summarizer.wordnet import cache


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


def broadcast(client: Client, parquet: Path | bytes, content_hash: str) -> None:
    data = parquet.read_bytes() if isinstance(parquet, Path) else parquet
    client.register_plugin(WordNetBroadcast(data, content_hash))


@contextmanager
def local_cluster(workers: int) -> Iterator[Client]:
    """Single-threaded worker processes that listen on loopback only."""
    with (
        _script_not_imported(),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.ERROR,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def connect(address: str) -> Client:
    try:
        return Client(address, set_as_default=False)
    except OSError as error:
        raise QfsumError(f"cannot reach the scheduler: {error}") from None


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
