"""`run.json`: what the last run did, and whether the tables are whole."""

from datetime import datetime
from typing import Any

import msgspec

from qfsum.jobs.storage import Location
from qfsum.jobs.window import Window
from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import FORMAT_VERSION

MANIFEST = "run.json"


class SweepResult(msgspec.Struct):
    """
    Attributes:
        varied: the keys that differ between configurations.
        baseline, best: config_ids.
        cross_validated: the score by `metric` of picking the best on other collections.
        fitted_topics: how many of the topics the weights were fitted on.
    """

    varied: list[str]
    metric: str
    baseline: str
    best: str
    cross_validated: float | None
    fitted_topics: int


class Manifest(msgspec.Struct, kw_only=True):
    """Counts are of topics, or in a sweep of topic and configuration pairs.

    Attributes:
        computed, reused, failed: each topic of the run is in exactly one.
        changes: why results were computed, scored again or dropped.
        statuses, rouge: counts by status, and mean F1 by metric, over the whole output.
        unmatched: documents and references that belong to no topic, and topics that have no documents.
        seconds: wall time by stage of the job.
        step_seconds: time by step of the method, summed over the workers.
        parts: the number of files a table is spread over, fixed for the life of the folder.
    """

    format_version: int = FORMAT_VERSION
    complete: bool = False
    run_id: str
    started_at: datetime
    finished_at: datetime | None = None
    computed: int = 0
    reused: int = 0
    failed: int = 0
    changes: dict[str, int] = {}
    statuses: dict[str, int] = {}
    rouge: dict[str, float] = {}
    unmatched: dict[str, int] = {}
    window: Window | None = None
    out: str
    settings: dict[str, Any]
    versions: dict[str, str]
    wordnet_hash: str
    seconds: dict[str, float] = {}
    step_seconds: dict[str, float] = {}
    parts: int
    sweep: SweepResult | None = None


def read_manifest(out: Location) -> Manifest | None:
    try:
        data = (out / MANIFEST).read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        version = msgspec.json.decode(data, type=dict).get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(f"{out} has format version {version}, from a later qfsum; upgrade to use it")
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{out / MANIFEST} was not written by qfsum ({error}); choose another --out") from None


def write_manifest(out: Location, manifest: Manifest) -> None:
    (out / MANIFEST).write(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
