"""What a job is asked to do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

from qfsum.schemas.dates import ORDERS
from qfsum.schemas.errors import InputError
from qfsum.schemas.records import AnyPath
from qfsum.schemas.settings import Settings

if TYPE_CHECKING:
    from distributed import Client

_MAX_SECONDS = 10_000_000


@dataclass(frozen=True, slots=True)
class Configuration:
    """Settings to run every topic with. A sweep has several, each with an id.

    `weights` is the content of the file that the settings name, as workers may not see that file.
    """

    settings: Settings
    weights: bytes
    config_id: str | None = None


@dataclass(frozen=True, slots=True)
class Options:
    """Where to read and write, and what to run on.

    Attributes:
        input: the folder or URL that holds the tables.
        topics, documents, references: tables that lie elsewhere.
        query, group_by: in place of a topics table, one query for all, and the column whose values are the topics.
        columns: standard name to the input's own, as {"text": "body"} or {"documents.text": "body"}.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/02/2026.
        keep_columns: document columns to copy to the `sentences` table.
        search: each query finds its own documents in the whole table.
        since, until, as_of: a date window; the first two may be spans such as "7d", counted back from the third.
        wordnet: a shared copy of the WordNet artifact.
        workers: local processes; 1 is the calling process. By default the size of the input decides.
        scheduler, client: a running Dask cluster.
        wait: seconds that the job may be without a worker.
        deadline: seconds that one topic may take.
        reuse: an earlier output to take unchanged results from.
        only: compute just these topics, and leave the others' rows alone.
        delta: where to publish the tables as Delta Lake tables.
        force: go on although many topics would be lost, `out` holds other files, or ids nearly match.
        dry_run: check the input and count what would be computed; write nothing.
        filesystem: the fsspec or Arrow file system that plain paths are on.
    """

    input: AnyPath | None
    out: AnyPath
    topics: AnyPath | None = None
    documents: AnyPath | None = None
    references: AnyPath | None = None
    query: str | None = None
    group_by: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str | None = None
    keep_columns: Sequence[str] = ()
    search: bool = False
    since: str | date | None = None
    until: str | date | None = None
    as_of: str | date | None = None
    wordnet: AnyPath | None = None
    workers: int | None = None
    scheduler: str | None = None
    client: Client | None = None
    wait: float = 600
    deadline: float = 600
    reuse: AnyPath | None = None
    only: Sequence[str] = ()
    delta: AnyPath | None = None
    force: bool = False
    dry_run: bool = False
    filesystem: Any = None

    def __post_init__(self) -> None:
        for name in ("keep_columns", "only"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(map(str, given)))
        for name in ("wait", "deadline"):
            if not 0 < getattr(self, name) <= _MAX_SECONDS:
                raise InputError(f"--{name} must be from above 0 to {_MAX_SECONDS} seconds")
        if sum(choice is not None for choice in (self.workers, self.scheduler, self.client)) > 1:
            raise InputError("give only one of --workers, --scheduler and a client")
        if self.workers is not None and self.workers < 1:
            raise InputError(f"--workers must be at least 1, not {self.workers}")
        if self.date_order not in (None, *ORDERS):
            raise InputError(f"--date-order must be one of {', '.join(ORDERS)}")
        if self.has_no_topics and self.topics is not None:
            raise InputError("--query and --group-by take the place of --topics; give one or the other")
        if self.search and self.group_by:
            raise InputError("--search looks through all documents, so it can't go with --group-by")

    @property
    def has_no_topics(self) -> bool:
        """Whether the input is documents alone."""
        return self.query is not None or self.group_by is not None
