"""What every stage of a job needs to know, and where its tasks run."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from dask.system import CPU_COUNT

from qfsum.jobs import sandbox
from qfsum.jobs.artifact import read_artifact
from qfsum.jobs.executor import Executor
from qfsum.jobs.options import Configuration, Options
from qfsum.jobs.output import Output
from qfsum.jobs.reading.inputs import Inputs
from qfsum.jobs.shards import estimate_seconds

# Below this much work, starting a local cluster costs more than it saves.
_CLUSTER_WORTH_SECONDS = 6


@dataclass(frozen=True, slots=True)
class Job:
    options: Options
    configurations: Sequence[Configuration]
    inputs: Inputs
    wordnet_hash: str
    output: Output
    executor: Executor


@contextmanager
def start_executor(
    options: Options, inputs: Inputs, configurations: int, wordnet_hash: str, output: Output
) -> Iterator[Executor]:
    is_remote = options.client is not None or options.scheduler is not None
    # Parquet holds text in about half its size.
    text_bytes = 2 * sum(file.size for file in inputs.documents.files)
    is_large = estimate_seconds(text_bytes, len(inputs.topics)) * configurations > _CLUSTER_WORTH_SECONDS
    workers = options.workers or (CPU_COUNT if is_large else 1)
    if not is_remote and workers == 1:
        if options.workers is None and not options.dry_run:
            sandbox.warm_up()
        yield Executor()
        return
    from qfsum.jobs import clients  # importing distributed takes longer than a small job
    from qfsum.jobs.cluster import Cluster

    with ExitStack() as stack:
        marker = None
        if is_remote:
            client = options.client or stack.enter_context(clients.connect(str(options.scheduler)))
            clients.prepare_workers(client, read_artifact(options.wordnet, options.filesystem), wordnet_hash)
            if not options.dry_run:
                (marker := output.scratch / "started").write(b"", durable=False)
        else:
            client = stack.enter_context(clients.local_cluster(workers))
        yield Executor(Cluster(client, options.wait, marker))
