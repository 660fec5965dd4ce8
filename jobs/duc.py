"""NIST's files for the main task of DUC 2005 to 2007, as the input tables.

The SGML has bare ampersands and undeclared entities, which XML parsers refuse, so patterns pick out the elements.
"""

import html
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from qfsum.schemas.errors import InputError
from qfsum.schemas.tables import INPUT_COLUMNS

Row = dict[str, Any]

_COLUMNS = {
    "topics": ("topic_id", "title", "query", "collection_id"),
    "documents": ("collection_id", "doc_id", "title", "date", "text"),
    "references": ("topic_id", "reference_id", "text"),
}
_TAG = re.compile(r"<[^>]+>")
# Some wire stories have no <P>, and start each paragraph with a tab.
_PARAGRAPH_BREAK = re.compile(r"</?P>|\n\t")
# Notes from one news desk to another, in the middle of a story.
_ANNOTATION = re.compile(r"<ANNOTATION>.*?</ANNOTATION>", re.DOTALL)
# Topic number, multi-document, length, topic selector, writer. People have letters and systems have numbers.
_MODEL_NAME = re.compile(r"(?P<number>D\d+)\.M\.250\.(?P<selector>[A-Z])\.(?P<writer>[A-Z])")


def read_duc(documents: Path, topics: Path, models: Path | None) -> dict[str, pa.Table]:
    """The tables by name; `references` only with `models`."""
    statements = _read_topics(topics)
    rows = {"topics": list(statements.values()), "documents": list(_read_documents(documents, statements))}
    if models:
        rows["references"] = _read_models(models, statements)
    return {
        name: pa.Table.from_pylist(own, pa.schema({column: INPUT_COLUMNS[name][column] for column in _COLUMNS[name]}))
        for name, own in rows.items()
    }


def _read_topics(file: Path) -> dict[str, Row]:
    topics: dict[str, Row] = {}
    markup = _read(file)
    for number, statement in enumerate(markup.split("<topic>")[1:], 1):
        # 2005 has its ids in lower case, except in the names of the models.
        topic_id, query = _field("num", statement).upper(), _field("narr", statement)
        if not topic_id or not query:
            raise InputError(f"{file}, topic {number}: no <num> or no <narr>; use NIST's file as it came")
        if topic_id in topics:
            raise InputError(f"{file}, topic {number}: {topic_id} is repeated; keep one statement of it")
        title = _field("title", statement) or None
        topics[topic_id] = {"topic_id": topic_id, "title": title, "query": query, "collection_id": topic_id}
    if not topics:
        raise InputError(f"{file} has no <topic>; give --topics NIST's SGML file of topic statements")
    return topics


def _read_documents(root: Path, topic_ids: Collection[str]) -> Iterator[Row]:
    folders: dict[str, Path] = {}
    files = []
    for file in _files(root):
        # The update task of 2007 comes in the same archive, and reuses the main task's ids.
        if (topic_id := file.parent.name.upper()) in topic_ids and "update" not in file.relative_to(root).parts:
            if (first := folders.setdefault(topic_id, file.parent)) != file.parent:
                raise InputError(f"both {first} and {file.parent} hold {topic_id}; point --documents at one copy")
            files.append((topic_id, file))
    if missing := [topic_id for topic_id in topic_ids if topic_id not in folders]:
        raise InputError(
            f"{root} has no documents for {len(missing)} of {len(topic_ids)} topics, such as {missing[0]}; "
            "unpack NIST's archive of the same year there, and the archive inside it"
        )
    for topic_id, file in files:
        yield {"collection_id": topic_id, **_read_document(file)}


def _read_document(file: Path) -> Row:
    markup = _read(file)
    doc_id = _field("DOCNO", markup)
    if not doc_id or markup.count("</DOC>") != 1:
        raise InputError(f"{file} is not one whole <DOC> with a <DOCNO>; remove it, or unpack NIST's archive again")
    body = _ANNOTATION.sub(" ", _inside("TEXT", markup))
    text = "\n\n".join(filter(None, map(_plain, _PARAGRAPH_BREAK.split(body))))
    try:
        date = _date(doc_id, markup)
    except ValueError as error:
        raise InputError(f"{file} has a bad date ({error}); unpack NIST's archive again") from None
    return {"doc_id": doc_id, "title": _field("HEADLINE", markup) or None, "date": date, "text": text}


def _date(doc_id: str, markup: str) -> datetime | None:
    """The day of publication. Times of day are left out, since only some sources have them, and without a zone."""
    if wire := re.match(r"(?:APW|NYT|XIE)(\d{8})", doc_id):
        digits, form = wire[1], "%Y%m%d"
    elif los_angeles := re.match(r"LA(\d{6})", doc_id):
        digits, form = los_angeles[1], "%m%d%y"
    elif doc_id.startswith("FT"):
        digits, form = _field("DATE", markup), "%y%m%d"
    else:
        return None
    return datetime.strptime(digits, form).replace(tzinfo=UTC)


def _read_models(root: Path, topic_ids: Collection[str]) -> list[Row]:
    models: dict[tuple[str, str], tuple[Path, str]] = {}
    for file in _files(root):
        name = _MODEL_NAME.fullmatch(file.name.upper())
        if name and (topic_id := name["number"] + name["selector"]) in topic_ids:
            text = "\n".join(filter(None, map(str.strip, _read(file).split("\n"))))
            first, first_text = models.setdefault((topic_id, name["writer"]), (file, text))
            if text != first_text:
                raise InputError(f"{first} and {file} differ; point --models at the one folder of ROUGE models")
    if not models:
        raise InputError(
            f"{root} has no human summaries of these topics; point --models at the same year's files, "
            "which have names like D0601.M.250.A.B"
        )
    return [
        {"topic_id": topic_id, "reference_id": writer, "text": text}
        for (topic_id, writer), (_, text) in sorted(models.items())
    ]


def _files(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_file() and not path.name.startswith("."))


def _read(file: Path) -> str:
    return file.read_text(encoding="latin-1")


def _inside(element: str, markup: str) -> str:
    return " ".join(re.findall(f"<{element}>(.*?)</{element}>", markup, re.DOTALL))


def _field(element: str, markup: str) -> str:
    return _plain(_inside(element, markup))


def _plain(markup: str) -> str:
    # The wires' entities can be escaped a second time, as in &AMP;frac12;.
    return " ".join(html.unescape(_TAG.sub(" ", markup).replace("&AMP;", "&")).split())
