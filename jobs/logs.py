"""The `qfsum` logger, and its two formats on the command line."""

import json
import logging
from datetime import UTC, datetime

logger = logging.getLogger("qfsum")
_handler = logging.StreamHandler()


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": time, "level": record.levelname.lower(), "message": record.getMessage()}
        return json.dumps(line | getattr(record, "fields", {}))


def start_logging() -> None:
    logger.addHandler(_handler)
    logger.setLevel(logging.INFO)


def set_format(name: str) -> None:
    _handler.setFormatter(_Json() if name == "json" else None)


def is_json() -> bool:
    return isinstance(_handler.formatter, _Json)
