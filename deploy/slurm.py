"""Run a qfsum command on Slurm workers, over TLS with a certificate made for this run.

Example: python deploy/slurm.py --jobs 4 --cores 16 -- run INPUT --out OUT
"""

import argparse
import asyncio
import os
import shlex
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from dask_jobqueue import SLURMCluster
from distributed import Security

# Dask opens an HTTP port even without a dashboard, and TLS doesn't cover it.
HTTP_ADDRESS = "127.0.0.1:0"


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--jobs", type=int, default=2, help="Slurm jobs to submit (default: %(default)s)")
    add("--cores", type=int, default=8, help="cores, and so workers, in each job (default: %(default)s)")
    add("--memory", help="memory of each job (default: 1 GB a core, plus 300 MB)")
    add("--walltime", default="04:00:00", help="time limit of each job (default: %(default)s)")
    add("--queue", help="Slurm partition")
    add("--account", help="Slurm account")
    add("--interface", help="network interface of the scheduler and the workers, such as ib0")
    add("--host", help="address of the scheduler, if its interface differs from the workers'")
    add("--shared", type=Path, default=Path.home(), help="folder that all nodes see, for the key (default: home)")
    add("command", nargs="+", help="qfsum's arguments, after --")
    options = parser.parse_args(arguments)
    if min(options.jobs, options.cores) < 1:
        parser.error("--jobs and --cores must be at least 1")
    options.shared = options.shared.resolve()
    if not options.shared.is_dir():
        parser.error(f"--shared: {options.shared} is not a folder")
    # dask-jobqueue writes the key's path into the job script unquoted.
    if shlex.quote(str(options.shared)) != str(options.shared):
        parser.error("--shared must be a path without spaces or other characters that a shell needs quoted")
    return options


def write_certificate(folder: Path) -> Security:
    """One self-signed pair is the authority and every role's identity, so only its readers can connect."""
    made = Security.temporary()
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    for path, text in (certificate, made.tls_client_cert), (key, made.tls_client_key):
        path.touch(mode=0o600)
        path.write_text(text)
    roles = "client", "scheduler", "worker"
    return Security(
        require_encryption=True,
        tls_ca_file=str(certificate),
        **{f"tls_{role}_cert": str(certificate) for role in roles},
        **{f"tls_{role}_key": str(key) for role in roles},
    )


def job_options(options: argparse.Namespace) -> dict[str, Any]:
    return {
        "job_name": "qfsum",
        "cores": options.cores,
        # One thread a worker: summarizing holds the GIL.
        "processes": options.cores,
        "memory": options.memory or f"{1000 * options.cores + 300}MB",
        "walltime": options.walltime,
        "queue": options.queue,
        "account": options.account,
        "interface": options.interface,
        "python": shlex.quote(sys.executable),
        "worker_extra_args": ["--no-dashboard", "--dashboard-address", HTTP_ADDRESS],
    }


def client_environment(security: Security) -> dict[str, str]:
    return os.environ | {
        "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True",
        "DASK_DISTRIBUTED__COMM__TLS__CA_FILE": security.tls_ca_file,
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT": security.tls_client_cert,
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY": security.tls_client_key,
    }


async def run_qfsum(arguments: list[str], security: Security, stop: asyncio.Event) -> int:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "qfsum.jobs", *arguments, env=client_environment(security)
    )
    waits = [asyncio.create_task(process.wait()), asyncio.create_task(stop.wait())]
    await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    if process.returncode is None:
        process.terminate()
    status = await process.wait()
    # Death by a signal is a fault like any other: the same command resumes.
    return status if status >= 0 else 1


async def launch(options: argparse.Namespace) -> int:
    # A signal's default action would leave the jobs queued and the key on disk.
    stop = asyncio.Event()
    for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:  # Keeps nohup working.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    scheduler = {"dashboard": False, "dashboard_address": HTTP_ADDRESS}
    if options.host:
        scheduler["host"] = options.host
    with tempfile.TemporaryDirectory(prefix=".qfsum-tls-", dir=options.shared) as folder:
        security = write_certificate(Path(folder))
        async with SLURMCluster(
            asynchronous=True, security=security, scheduler_options=scheduler, **job_options(options)
        ) as cluster:
            cluster.scale(jobs=options.jobs)
            # Raises if sbatch refuses, where qfsum would wait for workers that never come.
            await cluster
            return await run_qfsum([*options.command, "--scheduler", cluster.scheduler_address], security, stop)


if __name__ == "__main__":
    sys.exit(asyncio.run(launch(parse(sys.argv[1:]))))
