"""What a file's name says about its contents."""

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
_FORMATS = {
    **dict.fromkeys(["parquet", "pq", "parq"], "parquet"),
    **dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl"),
    **dict.fromkeys(["csv", "tsv", "tab", "txt"], "csv"),
    **dict.fromkeys(["xlsx", "xls", "ods"], "workbook"),
}
_COMPRESSIONS = {"gz": "gzip", "gzip": "gzip", "bz2": "bz2", "zst": "zstd", "lz4": "lz4", "xz": "xz", "zip": "zip"}


def format_of(name: str) -> str | None:
    """The format of a table by this name."""
    suffixes = name.lower().split(".")[1:]
    return _FORMATS.get(next((suffix for suffix in reversed(suffixes) if suffix not in _COMPRESSIONS), ""))


def compression_of(name: str) -> str | None:
    return _COMPRESSIONS.get(name.lower().rpartition(".")[2])
