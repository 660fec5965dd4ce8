"""Tables as people save them give the clean table's result, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qfsum
from qfsum.jobs.reading.files import list_files
from qfsum.jobs.reading.pieces import Piece
from qfsum.jobs.reading.tables import Reader
from qfsum.jobs.storage import locate

from support import ROOT, by_topic, command, contents, example, manifest, read, without, write_input

NAMES = ("topics", "documents", "references")
DOCUMENTS = example("documents")


def plain(name, spelling="%Y-%m-%d"):
    return [row | ({"date": row["date"].strftime(spelling)} if "date" in row else {}) for row in example(name)]


def as_csv(rows, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def renamed(rows, change):
    return [{change(name): value for name, value in row.items()} for row in rows]


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", data)
    return buffer.getvalue()


def save(folder, name, data):
    (locate(folder) / name).write(data.encode() if isinstance(data, str) else data)
    return folder


def run(folder, **options):
    qfsum.run(folder, out := f"{folder}-out", words=100, workers=1, **options)
    return out


FORMS = {
    "plain.csv": as_csv,
    "quoted.csv": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "marked.csv": lambda rows: "\ufeff" + as_csv(rows),
    "semicolons.csv": lambda rows: as_csv(rows, delimiter=";"),
    "announced.csv": lambda rows: "sep=;\r\n" + as_csv(rows, delimiter=";"),
    "tabs.csv": lambda rows: as_csv(rows, delimiter="\t"),
    "tabs.tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "tabs.txt": lambda rows: as_csv(rows, delimiter="\t"),
    "bars.CSV": lambda rows: as_csv(rows, delimiter="|"),
    "spaced.csv": lambda rows: as_csv(rows, delimiter="\x1f", quoting=csv.QUOTE_ALL).replace("\x1f", ", "),
    "capitals.csv": lambda rows: as_csv(renamed(rows, str.upper)),
    "worded.csv": lambda rows: as_csv(renamed(rows, lambda name: f" {name.replace('_', ' ').title()}")),
    "gaps.csv": lambda rows: "\n" + as_csv([rows[0], {}, *rows[1:], {}]) + "\n \n",
    "titled.csv": lambda rows: 'Text;;\r\nExported on 2 May, 5" of rain\r\n;;\r\n' + as_csv(rows, delimiter=";"),
    "joined.csv": lambda rows: as_csv(rows[:2]) + as_csv(rows[2:]),
    "joined-marks.csv": lambda rows: "\ufeff" + as_csv(rows[:2]) + "\ufeff" + as_csv(rows[2:]),
    "extra.csv": lambda rows: as_csv([{"": number, **row, "notes": "x" * 200_000} for number, row in enumerate(rows)]),
    "plain.csv.gz": lambda rows: gzip.compress(as_csv(rows).encode()),
    "plain.csv.bz2": lambda rows: bz2.compress(as_csv(rows).encode()),
    "plain.csv.xz": lambda rows: lzma.compress(as_csv(rows).encode()),
    "plain.csv.zip": lambda rows: zipped(as_csv(rows)),
    "plain.jsonl": as_jsonl,
    "windows.ndjson": lambda rows: "\ufeff" + as_jsonl(rows).replace("\n", "\r\n\r\n"),
    "cases.json": lambda rows: as_jsonl([*rows[:2], *renamed(rows[2:], str.title)]),
    "extra.jsonl": lambda rows: as_jsonl(
        [row | {"more": [n, {"a": float("nan")}][n % 2]} for n, row in enumerate(rows)]
    ),
    "list.json": lambda rows: json.dumps(rows, indent=2),
    "plain.jsonl.zst": lambda rows: pa.compress(as_jsonl(rows).encode(), "zstd", asbytes=True),
    "members.jsonl.gz": lambda rows: b"".join(gzip.compress(as_jsonl([row]).encode()) for row in rows),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_result(tmp_path, undisturbed, form):
    for name in NAMES:
        save(tmp_path / "in", f"{name}.{form.partition('.')[2]}", FORMS[form](plain(name)))
    assert contents(run(tmp_path / "in")) == undisturbed


def test_the_shipped_json_lines_are_the_shipped_parquet(tmp_path, undisturbed):
    qfsum.run(ROOT / "examples/news-jsonl", tmp_path, words=100, workers=1)
    assert contents(tmp_path) == undisturbed


def test_a_spark_folder_of_mixed_formats(root, undisturbed):
    folder, rows = write_input(f"{root}/in", documents=None), plain("documents")
    save(folder, "documents/part-0.csv.gz", gzip.compress(as_csv(rows[:9]).encode()))
    save(folder, "documents/part-1.json", as_jsonl(rows[9:]))
    for name in "_SUCCESS", ".part-0.csv.gz.crc", "README.md", "_temporary/0/part-2.csv":
        save(folder, f"documents/{name}", b"\xff junk")
    save(folder, "documents/part-3.json", "")
    save(folder, "documents/part-4.json.gz", gzip.compress(b""))
    assert contents(run(folder)) == undisturbed


def test_what_pandas_writes(tmp_path, undisturbed):
    (folder := tmp_path / "in").mkdir()
    pd.DataFrame(example("topics")).assign(words=[100, *[None] * 4]).to_csv(folder / "topics.csv")
    dated = [row | {"date": int(pd.Timestamp(row["date"]).timestamp() * 1000)} for row in DOCUMENTS]
    pd.DataFrame(dated).to_json(folder / "documents.jsonl", orient="records", lines=True)
    pd.DataFrame(example("references")).to_csv(folder / "references.csv.zip", sep=";", encoding="utf-8-sig")
    assert contents(run(folder), ["fingerprint", "scoring_hash"]) == {
        table: without(rows, "fingerprint", "scoring_hash") for table, rows in undisturbed.items()
    }


@pytest.mark.parametrize(
    "spelling", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%B %d, %Y", "%Y%m%d", "%a, %d %b %Y 00:00 GMT"]
)
def test_date_spellings(tmp_path, undisturbed, spelling):
    folder = save(write_input(tmp_path / "in", documents=None), "documents.csv", as_csv(plain("documents", spelling)))
    assert contents(run(folder)) == undisturbed


def test_ambiguous_dates_need_their_order(tmp_path):
    folder = save(tmp_path / "in", "documents.csv", "text,date\nThe levee broke on Monday.,03/02/2026\n")
    with pytest.raises(qfsum.InputError, match=r"documents\.csv, row 2, column 'date': .* --date-order"):
        run(folder, query="levee")
    assert read(run(folder, query="levee", date_order="dmy"), "sentences")[0]["date"].month == 2


@pytest.mark.parametrize("kind", [pa.dictionary(pa.int8(), pa.string()), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("dates", [pa.date32(), pa.timestamp("ns"), pa.timestamp("ms", "Asia/Tokyo")])
def test_arrow_types(tmp_path, undisturbed, kind, dates):
    def cast(name):
        table = pa.Table.from_pylist(example(name))
        return pa.table({key: table[key].cast(dates if key == "date" else kind) for key in table.column_names})

    assert contents(run(write_input(tmp_path / "in", **{name: cast(name) for name in NAMES}))) == undisturbed


def test_ids_join_as_text_and_keep_their_zeros(tmp_path):
    folder = save(tmp_path / "in", "topics.csv", "topic_id,query\n7,levee\n007,levee\n8,levee\n9,levee\n")
    keys = {7: "broke", "007": "held", 8.0: "leaked", "10": "sank"}
    save(folder, "documents.jsonl", as_jsonl([{"topic_id": key, "text": f"The levee {keys[key]}."} for key in keys]))
    summaries = texts_by_topic(out := run(folder))
    assert summaries == {"7": "The levee broke.", "007": "The levee held.", "8": "The levee leaked.", "9": ""}
    assert "1 topics, 1 documents" in command("run", folder, "--out", out, "--words", 100).stdout


def test_integer_ids_in_parquet_join_the_same_ids_in_csv(tmp_path):
    folder = write_input(tmp_path / "in", topics=[{"topic_id": 7, "query": "levee"}], documents=None, references=None)
    save(folder, "documents.csv", "topic_id,text\n7,The levee broke.\n")
    assert by_topic(run(folder))["7"]["summary"] == "The levee broke."


def test_megabytes_in_one_cell(tmp_path):
    text = "Rain fell, and fell.\n" * 200_000 + 'The "old" levee broke\r\non Monday near the town bridge.'
    sentences = read(run(save(tmp_path / "in", "documents.csv", as_csv([{"text": text}])), query="levee"), "sentences")
    (row,) = (row for row in sentences if "levee" in row["text"])
    assert " ".join(text[row["start"] : row["end"]].split()) == row["text"]
    assert row["text"] == 'The "old" levee broke on Monday near the town bridge.'


def test_a_json_key_that_first_appears_late_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("qfsum.jobs.reading.batches.BATCH_ROWS", 2)
    rows = [{"text": f"Shop {number} closed."} for number in range(3)] + [{"text": "The levee broke.", "Title": "Late"}]
    sentences = read(run(save(tmp_path / "in", "documents.jsonl", as_jsonl(rows)), query="levee"), "sentences")
    assert {row["text"]: row["title"] for row in sentences}["The levee broke."] == "Late"


def test_nested_documents_in_json_lines(tmp_path, undisturbed):
    rows = plain("documents")
    topics = [
        topic | {"documents": [row for row in rows if row["collection_id"] == topic["collection_id"]]}
        for topic in plain("topics")
    ]
    folder = save(write_input(tmp_path / "in", topics=None, documents=None), "topics.jsonl", as_jsonl(topics))
    assert without(contents(run(folder))["sentences"], "fingerprint") == without(
        undisturbed["sentences"], "fingerprint"
    )


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("documents.csv", "text\nFine.\nCafé.\n".encode("cp1252"), "row 3, column 'text': .* save the file as UTF-8"),
        ("documents.csv", "text\nFine.\n".encode("utf-16"), "row 1: .* save the file as UTF-8"),
        ("documents.csv", 'doc_id,text\n1,Fine.\n2,"Never closed.\n3,Lost.\n', "row 3: its quotes .* double"),
        ("documents.csv", 'doc_id,text\n1,"He said \\"no\\" twice."\n', "row 2: its quotes"),
        ("documents.csv", "doc_id,text\n1,Rain, then snow.\n", "row 2: it has 3 cells and the header 2; put"),
        ("documents.csv", "doc_id,text\n1,Rain fell\nall day.\n", "row 3: it has 1 cells"),
        ("documents.csv", "text,text\nOne.,Two.\n", "could both be 'text'"),
        ("documents.csv", "Report\nid;body\n1;Rain.\n", "no column 'text', only id, body; .* --column"),
        ("documents.csv", "", "is empty"),
        (
            "documents.csv.gz",
            gzip.compress(as_csv(plain("documents")).encode(), mtime=0)[:-500],
            "is damaged, half-written",
        ),
        ("documents.csv.xz", b"not xz at all", "is damaged"),
        ("documents.xlsx", b"PK", "save the sheet as CSV"),
        ("documents.jsonl", '{"text": "Fine."}\n\n{"text": "Cut o', "row 3: it is not JSON .* one JSON object"),
        ("documents.jsonl", '{"text": "Fine."}\n"Bare."\n', "row 2: it is not an object"),
        ("documents.jsonl", '{"text": "Fine."}\n{"text": ["A list."]}\n', "row 2, column 'text': it is a list"),
        ("documents.jsonl", b'{"text": "Fine."}\n{"text": "Caf\xe9."}\n', "row 2, column 'text': .* UTF-8"),
        ("documents/a.txt", b"Fine.\nCaf\xe9.", "line 2: .* save the file as UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_be_read_is_named_with_its_row_and_cure(tmp_path, name, data, message):
    with pytest.raises(qfsum.InputError, match=f"{name}.*{message}"):
        run(save(tmp_path / "in", name, data), query="rain")


def test_documents_that_match_no_topic_at_all_are_bad_input(tmp_path):
    with pytest.raises(qfsum.InputError, match="none of the 19 documents"):
        run(write_input(tmp_path / "in", documents=[row | {"collection_id": "other"} for row in DOCUMENTS]))


cells = st.text(st.sampled_from('ab ,;\t|"\n\r\\é中'), max_size=12).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_cells_come_through_csv_intact(tmp_path_factory, pairs, separator):
    rows = [{"title": title, "text": text} for title, text in pairs]
    folder = save(tmp_path_factory.mktemp("cells"), "documents.csv", as_csv(rows, delimiter=separator))
    (file,) = list_files(locate(folder))
    assert pa.concat_tables(Reader("documents", {}).read(Piece(file))).select(["title", "text"]).to_pylist() == rows


def texts_by_topic(out):
    return {name: row["summary"] for name, row in by_topic(out).items()}


def test_a_folder_of_text_files_for_each_collection(root, tmp_path):
    rows = [
        row | {"doc_id": f"{row['collection_id']}/{row['doc_id']}.{'md' if n % 2 else 'TXT'}"}
        for n, row in enumerate(DOCUMENTS)
    ]
    folder = write_input(f"{root}/in", documents=None)
    for row in rows:
        save(folder, f"documents/{row['doc_id']}", row["text"].replace("\n", "\r\n"))
    save(folder, "documents/flood/.DS_Store", b"\xff")
    save(folder, "documents/flood/map.png", b"\xff")
    table = write_input(tmp_path / "table", documents=without(rows, "title", "date"))
    assert contents(run(folder)) == contents(run(table))
    assert set(by_topic(run(f"{folder}/documents", query="cost"))) == {row["collection_id"] for row in rows}


@pytest.mark.parametrize("query", ["What will it cost?", None])
def test_documents_alone_are_grouped_by_a_column(tmp_path, query):
    rows = [row | {"Story": row["collection_id"], "collection_id": "other"} for row in plain("documents")]
    out = run(save(tmp_path, "articles.csv", as_csv(rows)) / "articles.csv", group_by="story", query=query)
    expected = {
        name: qfsum.summarize(query or "", [row for row in DOCUMENTS if row["collection_id"] == name], 100).text
        for name in {row["Story"] for row in rows}
    }
    assert texts_by_topic(out) == expected
    assert query or manifest(out)["statuses"] == {"generic": len(expected)}


def test_groups_that_age_out_of_a_window_are_no_fault(tmp_path):
    folder = tmp_path / "in"
    for day, story in ("2026-03-01", "flood"), ("2026-03-02", "fire"):
        save(folder, f"date={day}/a.csv", f"story,text\n{story},The {story} spread.\n")
    for since, expected in ("2026-03-01", {"flood", "fire"}), ("2026-03-02", {"fire"}), ("2026-03-03", set()):
        assert {
            name for name, text in texts_by_topic(run(folder, group_by="story", since=since)).items() if text
        } == expected


def test_grouping_by_a_missing_column_lists_the_others(tmp_path):
    with pytest.raises(qfsum.InputError, match=r"--group-by desk: .*collection_id"):
        run(write_input(tmp_path / "in"), group_by="desk")
