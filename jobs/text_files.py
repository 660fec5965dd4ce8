"""Text and Markdown files as documents."""

import io

from qfsum.schemas.errors import InputError


def read_text(data: bytes, name: object) -> str:
    """As `open` would give it, so that offsets into the text agree with what users read."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None
