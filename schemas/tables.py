"""Arrow schemas of the input and output tables."""

import pyarrow as pa

FORMAT_VERSION = 1
FORMAT_METADATA = {"qfsum.format_version": str(FORMAT_VERSION)}
TIME = pa.timestamp("us", "UTC")

# Input columns under their standard names, in the types that the job reads them as.
INPUT_COLUMNS: dict[str, dict[str, pa.DataType]] = {
    "topics": {
        "topic_id": pa.string(),
        "query": pa.string(),
        "title": pa.string(),
        "collection_id": pa.string(),
        "words": pa.int64(),
    },
    "documents": {
        "collection_id": pa.string(),
        "topic_id": pa.string(),
        "doc_id": pa.string(),
        "title": pa.string(),
        "date": TIME,
        "text": pa.large_string(),
    },
    "references": {"topic_id": pa.string(), "reference_id": pa.string(), "text": pa.large_string()},
    "summaries": {
        "topic_id": pa.string(),
        "summary": pa.large_string(),
        "collection_id": pa.string(),
        "words": pa.int64(),
        "config_id": pa.string(),
    },
}
REQUIRED_COLUMNS = {
    "topics": ("topic_id", "query"),
    "documents": ("text",),
    "references": ("topic_id", "text"),
    "summaries": ("topic_id", "summary"),
}

_EXPANSION_TERM = pa.struct({"term": pa.string(), "weight": pa.float64(), "source": pa.string()})

# `fingerprint` hashes all that a result depends on, and ties a topic's rows together across the tables.
SUMMARIES = pa.schema(
    {
        "topic_id": pa.string(),
        "collection_id": pa.string(),
        "query": pa.string(),
        "title": pa.string(),
        "status": pa.string(),
        "reason": pa.string(),
        "summary": pa.string(),
        "word_count": pa.int32(),
        "words": pa.int32(),
        "expansion": pa.list_(pa.field("element", _EXPANSION_TERM)),
        "document_count": pa.int64(),
        "match_strength": pa.float64(),
        "ordering_tau": pa.float64(),
        "run_id": pa.string(),
        "computed_at": TIME,
        "settings_hash": pa.string(),
        "documents_hash": pa.string(),
        "fingerprint": pa.string(),
    }
)
SENTENCES = pa.schema(
    {
        "topic_id": pa.string(),
        "position": pa.int32(),
        "score": pa.float64(),
        "doc_id": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "text": pa.string(),
        "title": pa.string(),
        "date": TIME,
        "fingerprint": pa.string(),
    }
)
METRICS = pa.schema(
    {
        "topic_id": pa.string(),
        "metric": pa.string(),
        "recall": pa.float64(),
        "precision": pa.float64(),
        "f1": pa.float64(),
        "fingerprint": pa.string(),
        "scoring_hash": pa.string(),
    }
)
TABLES = ("summaries", "sentences", "metrics")


def output_schemas(kept: pa.Schema, sweep: bool) -> dict[str, pa.Schema]:
    """The three tables' schemas, with the `kept` document columns and, in a sweep, `config_id`."""
    config = [pa.field("config_id", pa.string())] * sweep
    fields = {"summaries": [*SUMMARIES], "sentences": [*SENTENCES, *kept], "metrics": [*METRICS]}
    return {name: pa.schema([*config, *fields[name]], FORMAT_METADATA) for name in TABLES}
