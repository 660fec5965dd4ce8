"""The fitted weights, and the JSON file that holds them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import xxhash

from qfsum.schemas.errors import InputError
from qfsum.summarizer.model.lexicon import Lexicon
from qfsum.summarizer.model.network import Network

FORMAT_VERSION = 1
NETWORKS = ("sentences", "words", "pairs", "ordering")
_SHIPPED = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """`fitted_on` holds the `topic_mark` of each training topic, so that an evaluation can warn of them."""

    lexicon: Lexicon
    sentences: Network
    words: Network
    pairs: Network
    ordering: Network
    fitted_on: frozenset[str]


def read_weights(path: str) -> bytes:
    """The file at `path`, checked; no bytes for no path, which stands for the shipped weights."""
    if not path:
        return b""
    try:
        data = Path(path).expanduser().read_bytes()
        weights, shipped = parse_weights(data or b"{}"), shipped_weights()
        for name in NETWORKS:
            if not set(getattr(weights, name).features) <= set(getattr(shipped, name).features):
                raise ValueError(f"its {name} network has features that this version lacks")
    except OSError as error:
        raise InputError(f"cannot read the weights {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a weights file from `qfsum fit`: {error!r}") from None
    return data


def load_weights(path: str) -> Weights:
    return parse_weights(read_weights(path))


def topic_mark(topic_id: str, query: str) -> str:
    return xxhash.xxh32_hexdigest(f"{topic_id}\0{query}".encode())


@lru_cache(maxsize=8)
def parse_weights(data: bytes) -> Weights:
    if not data:
        return shipped_weights()
    tree = msgspec.json.decode(data)
    if tree["format_version"] != FORMAT_VERSION:
        raise ValueError(f"its format version is {tree['format_version']}, not {FORMAT_VERSION}")
    networks = {name: Network.from_json(tree[name]) for name in NETWORKS}
    return Weights(
        Lexicon.from_json(tree["lexicon"]), **networks, fitted_on=frozenset(tree.get("fitted_on", "").split())
    )


@cache
def shipped_weights() -> Weights:
    return parse_weights(_SHIPPED.read_bytes())


def format_weights(tree: Mapping[str, Any]) -> bytes:
    """JSON with each row of numbers on one line."""
    text = json.dumps({"format_version": FORMAT_VERSION, **tree}, indent=1, ensure_ascii=False)
    return re.sub(r"\[\n[^]]*\]", lambda row: "".join(row[0].split()), text).encode() + b"\n"
