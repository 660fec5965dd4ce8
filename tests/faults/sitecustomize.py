"""Injects faults into any Python process that has this folder on its path; `support.faulty` sets that up.

A query that holds RAISE, CRASH, HANG, KILL_WORKER or WAIT does that. FAULT_WRITE=ACTION:PATTERN:N makes the N-th
file that is written or moved to a matching path kill the process (kill) or fail as on a full disk (full).
"""

import ctypes
import errno
import itertools
import os
import re
import signal
import time
from pathlib import Path

import qfsum
from qfsum.jobs.storage import Location
from qfsum.summarizer import pipeline

qfsum.__version__ = os.environ.get("FAULT_VERSION", qfsum.__version__)
_summarize = pipeline.summarize_topic


def summarize_topic(collection, query, *arguments):
    if "RAISE" in query:
        raise KeyError(collection.texts[0])
    if "CRASH" in query:
        os.kill(os.getpid(), signal.SIGKILL)
    if "KILL_WORKER" in query:
        os.kill(os.getppid(), signal.SIGKILL)
        os._exit(0)
    if "HANG_IN_C" in query:
        while True:
            ctypes.PyDLL(None).sleep(100)  # holds the interpreter lock
    if "HANG" in query:
        time.sleep(1000)
    if (gate := os.environ.get("FAULT_GATE")) and "WAIT" in query:
        Path(f"{gate}.reached").touch()
        while not Path(gate).exists():
            time.sleep(0.02)
    return _summarize(collection, query, *arguments)


pipeline.summarize_topic = summarize_topic

if fault := os.environ.get("FAULT_WRITE"):
    action, pattern, turn = fault.split(":")
    seen = itertools.count(1)
    _write, _replace = Location.write, Location.replace

    def strike(target):
        if re.search(pattern, target.path) and next(seen) == int(turn):
            if action == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def write(self, *arguments, **keywords):
        strike(self)
        _write(self, *arguments, **keywords)

    def replace(self, target):
        if not self.name.endswith(".tmp"):
            strike(target)
        _replace(self, target)

    Location.write, Location.replace = write, replace
