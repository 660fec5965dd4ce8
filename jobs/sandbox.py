"""Answer queries in a child process, so that a topic that crashes or hangs takes no worker with it.

A Dask task can't be cancelled, and a dying worker fails its other tasks too. The child is started once and reused.
It needs no watching: at a deadline SIGALRM's default action ends it, even inside a C library.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from qfsum.jobs.answering import Answers, Work, answer_each, overrun
from qfsum.jobs.process import ENVIRONMENT, skip_pandas
from qfsum.schemas.errors import QfsumError
from qfsum.schemas.records import Summary
from qfsum.summarizer.steps import Steps
from qfsum.summarizer.wordnet import cache

_idle: list["_Child"] = []


class _Child:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        self.cache_folder = cache.cache_folder()
        environment = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), **ENVIRONMENT}
        with theirs:
            # In its own session, Ctrl-C doesn't reach it and pass for a topic's fault.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                env=os.environ | environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.connection = Connection(ours.detach())

    def stop(self) -> None:
        self.connection.close()
        self.process.kill()
        self.process.wait()


def warm_up() -> None:
    """Start a child now, so that it imports its libraries while the job reads its input."""
    _idle.append(_take_child())


def _take_child() -> _Child:
    with suppress(IndexError):
        while child := _idle.pop():
            if child.process.poll() is None and child.cache_folder == cache.cache_folder():
                return child
            child.stop()
    return _Child()


def answer_in_child(work: Work) -> Answers:
    summaries: list[Summary] = []
    seconds: Counter[str] = Counter()
    # The system may kill a child for reasons of its own, so a death counts only when it happens again.
    suspect = None
    while len(summaries) < len(work.requests):
        child, analysed = _take_child(), False
        try:
            _hand_over(child, replace(work, requests=work.requests[len(summaries) :]))
            child.connection.recv()
            analysed = True
            while isinstance(message := child.connection.recv(), Summary):
                summaries.append(message)
            seconds.update(message)
            _idle.append(child)
        except (EOFError, ConnectionError):
            status = child.process.wait()
            child.stop()
            if status == -signal.SIGALRM or suspect == len(summaries):
                failure = overrun(work.deadline) if status == -signal.SIGALRM else _death(status)
                summaries += [failure] * (1 if analysed else len(work.requests) - len(summaries))
            else:
                suspect = len(summaries)
        except BaseException:
            child.stop()
            raise
    return Answers(summaries[: len(work.requests)], seconds)


def _hand_over(child: _Child, work: Work) -> None:
    try:
        child.connection.send(work)
        problem = child.connection.recv()
    except (EOFError, ConnectionError):
        if child.process.wait() < 0:
            raise
        problem = f"`{sys.executable} -m {__name__}` exited with status {child.process.returncode}"
    if problem:
        raise QfsumError(f"a worker cannot start summarizing: {problem}")


def _death(status: int) -> Summary:
    cause = signal.Signals(-status).name if status < 0 else f"exit status {status}"
    return Summary("failed", f"killed its process ({cause}{', often for lack of memory' * (cause == 'SIGKILL')})")


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    skip_pandas()
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:  # noqa: PTH123
        score.write("1000")  # Linux should kill this process first, not its worker
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    while True:
        work = connection.recv()
        try:
            cache.load(work.wordnet_hash)
        except QfsumError as error:
            connection.send(str(error))
            continue
        connection.send(None)
        step = Steps()
        for message in answer_each(work, step):
            connection.send(message)
        connection.send(dict(step.seconds))
        del work, step


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _serve(Connection(int(sys.argv[1])))
