"""The largest input that one summary takes."""

from qfsum.schemas.errors import InputError

MAX_QUERY_CHARACTERS = 50_000
# Analysis takes about thirty times its text in memory. A job searches a larger collection for each of its topics.
MAX_COLLECTION_BYTES = 64 << 20


def check_query(query: object) -> None:
    if not isinstance(query, str):
        raise InputError(f"the query must be a string, not {type(query).__name__}")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}")
    if query.encode(errors="ignore").decode() != query:
        raise InputError("the query is not valid Unicode; give it as UTF-8")


def check_collection(size: int) -> None:
    """`size` is the bytes of text."""
    if size > MAX_COLLECTION_BYTES:
        raise InputError(
            f"the documents have {size >> 20} MB of text, and the limit is {MAX_COLLECTION_BYTES >> 20}; "
            "`qfsum run` narrows a larger collection by searching it"
        )
