"""The topics that the page shows, as JSON for its script."""

from collections import defaultdict
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from qfsum.jobs.hashing import hash_strings
from qfsum.jobs.report.rows import clip, read_rows
from qfsum.jobs.storage import Location
from qfsum.schemas.tables import SENTENCES

MAX_TOPICS = 1000
_TEXT_LENGTH, _FIELD_LENGTH = 2000, 300


def sample_topics(out: Location, parts: int, config_id: str | None) -> list[dict[str, Any]]:
    """Failures first."""
    topics = []
    for part, topic_ids in _choose(out, parts, config_id).items():
        is_chosen = pc.field("topic_id").isin(topic_ids)
        found = {}
        for table in "summaries", "sentences", "metrics":
            rows = read_rows(out, table, part, config_id)
            if rows is not None and table == "sentences":
                rows = rows.filter(is_chosen & pc.field("position").is_valid()).sort_by("position")
            found[table] = _by_result([] if rows is None else rows.filter(is_chosen).to_pylist())
        for key, (summary, *_) in found["summaries"].items():
            topics.append(_topic(summary, found["sentences"][key], found["metrics"][key]))
    return sorted(topics, key=lambda topic: (topic["status"] != "failed", topic["status"] == "ok", topic["id"]))


def _choose(out: Location, parts: int, config_id: str | None) -> dict[int, list[str]]:
    """Topic ids by part. Keeping the lowest hashes gives the same sample each time, one part at a time."""
    troubled: list[dict[str, Any]] = []
    sound: list[dict[str, Any]] = []
    for part in range(parts):
        rows = read_rows(out, "summaries", part, config_id, ["topic_id", "status"])
        if rows is None:
            continue
        # The low bits decide the part, so the order rests on the high ones.
        rows = rows.append_column("draw", pa.array(hash_strings(rows["topic_id"])))
        rows = rows.append_column("spared", pc.not_equal(rows["status"], "failed"))
        rows = rows.sort_by([("spared", "ascending"), ("draw", "ascending")])
        is_ok = pc.field("status") == "ok"
        for kept, wanted in (troubled, ~is_ok), (sound, is_ok):
            kept += [row | {"part": part} for row in rows.filter(wanted).slice(0, MAX_TOPICS).to_pylist()]
            kept.sort(key=lambda row: (row["spared"], row["draw"]))
            del kept[MAX_TOPICS:]
    room = max(MAX_TOPICS // 2, MAX_TOPICS - len(sound))
    chosen = defaultdict(list)
    for row in (troubled[:room] + sound)[:MAX_TOPICS]:
        chosen[row["part"]].append(row["topic_id"])
    return chosen


def _by_result(rows: list[dict[str, Any]]) -> dict[tuple[str, str], list[dict[str, Any]]]:
    """The fingerprint keeps a stopped run's new summary from getting an old one's sentences."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["topic_id"], row["fingerprint"]].append(row)
    return grouped


def _topic(summary: dict[str, Any], sentences: list[dict[str, Any]], metrics: list[dict[str, Any]]) -> dict[str, Any]:
    expansion = defaultdict(list)
    for term in summary["expansion"] or []:
        expansion[term["source"]].append([clip(term["term"], _FIELD_LENGTH), _number(term["weight"])])
    return {
        "id": summary["topic_id"],
        "collection": summary["collection_id"],
        "status": summary["status"],
        **{name: clip(summary[name] or "", _TEXT_LENGTH) for name in ("query", "title", "reason")},
        "words": [summary["word_count"] or 0, summary["words"]],
        "expansion": list(expansion.items()),
        "metrics": sorted([row["metric"], _number(row["f1"])] for row in metrics),
        "sentences": [_sentence(row) for row in sentences],
    }


def _sentence(row: dict[str, Any]) -> dict[str, Any]:
    source = {"title": row["title"], "date": row["date"] and row["date"].date(), "doc_id": row["doc_id"]}
    source |= {name: value for name, value in row.items() if name not in SENTENCES.names}
    return {
        "text": clip(row["text"], _TEXT_LENGTH),
        "score": _number(row["score"]),
        "source": [
            [name, clip(str(value), _FIELD_LENGTH)] for name, value in source.items() if value not in (None, "")
        ],
    }


def _number(value: float | None) -> str:
    """A string, since JSON has no NaN."""
    return "" if value is None else f"{value:#.3g}"
