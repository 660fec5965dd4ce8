"""The stories here are invented; only their markup follows NIST's."""

import shutil

import pyarrow.parquet as pq
import pytest

from qfsum.jobs.duc import read_duc
from qfsum.schemas.errors import InputError

from support import by_topic, command

FILES = {
    "topics.sgml": "<topic>\n<num> d901a </num>\n<title> Otter ferries </title>\n<narr>\nWhy did the\nferry stop?\n"
    "</narr>\n<granularity> specific </granularity>\n</topic>\n\n"
    "<topic>\n<num> D0902B </num>\n<title> Kites </title>\n<narr> Who flew kites? </narr>\n</topic>\n",
    "docs/main/d901a/LA021390-0001": "<DOC>\n<DOCNO> LA021390-0001 </DOCNO>\n<DATE><P>February 13, 1990</P></DATE>\n"
    "<HEADLINE>\n<P>\nFERRY STOPS;\n</P>\n<P>\nOTTERS BLAMED\n</P>\n</HEADLINE>\n<TEXT>\n<P>\nThe ferry stopped\n"
    "for otters.\n</P>\n<P>\nNobody minded.\n</P>\n</TEXT>\n<GRAPHIC><P>Photo, an otter</P></GRAPHIC>\n</DOC>\n",
    "docs/main/d901a/FT931-1": "<DOC>\n<DOCNO>FT931-1</DOCNO>\n<DATE>930302\n</DATE>\n"
    "<TEXT>\nPike &amp; Perch sold\nthe ferry.\n</TEXT>\n</DOC>\n",
    "docs/main/D0902B/APW19990102.0001": "<DOC>\n<DOCNO> APW19990102.0001 </DOCNO>\n<BODY><TEXT>\n"
    "\tKites rose over the\ncafé.\n\tR&D went on at Pike &AMP; Perch.\n</TEXT></BODY>\n</DOC>\n",
    "docs/main/D0902B/NYT20000304.0002": "<DOC>\n<DOCNO> NYT20000304.0002 </DOCNO>\n<TEXT>\n<P>\nA kite fell.\n</P>\n"
    "<ANNOTATION>\n(TRIM HERE)\n</ANNOTATION>\n<P>\nIt was &AMP;frac12; red.\n</P>\n</TEXT>\n</DOC>\n",
    "docs/main/D0902B/XIE19970506.0003": "<DOC>\n<DOCNO> XIE19970506.0003 </DOCNO>\n</DOC>\n",
    "docs/main/D0902B/.DS_Store": "",
    "docs/update/D0902B/APW19990909.0009": "another task",
    "docs/README.txt": "not a story",
    "results/models/D901.M.250.A.C": "Otters stopped the ferry. \r\n\r\nIt was sold.\r\n",
    "results/models/D0902.M.250.B.D": "Kites rose over a café.\n",
    "results/models/D0902-A.M.100.B.D": "another task",
    "results/models/D0903.M.250.B.D": "another topic",
    "results/peers/D0902.M.250.B.D": "Kites rose over a café.\n",
    "results/peers/D0902.M.250.B.12": "a system",
}


@pytest.fixture
def nist(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode("latin-1"))
    return tmp_path


def tables(nist):
    found = read_duc(nist / "docs", nist / "topics.sgml", nist / "results")
    return {name: table.to_pylist() for name, table in found.items()}


def import_duc(nist, *more):
    return command("import", "duc", "--documents", "docs", "--topics", "topics.sgml", "--out", "duc", *more, cwd=nist)


def test_topics_get_upper_case_ids_and_their_own_collection(nist):
    first, _ = tables(nist)["topics"]
    assert first == {
        "topic_id": "D901A",
        "title": "Otter ferries",
        "query": "Why did the ferry stop?",
        "collection_id": "D901A",
    }


def test_each_source_gives_its_date_title_and_paragraphs(nist):
    rows = tables(nist)["documents"]
    assert {row["doc_id"]: (str(row["date"].date()), row["title"], row["text"]) for row in rows} == {
        "LA021390-0001": (
            "1990-02-13",
            "FERRY STOPS; OTTERS BLAMED",
            "The ferry stopped for otters.\n\nNobody minded.",
        ),
        "FT931-1": ("1993-03-02", None, "Pike & Perch sold the ferry."),
        "APW19990102.0001": ("1999-01-02", None, "Kites rose over the café.\n\nR&D went on at Pike & Perch."),
        "NYT20000304.0002": ("2000-03-04", None, "A kite fell.\n\nIt was ½ red."),
        "XIE19970506.0003": ("1997-05-06", None, ""),
    }


def test_only_human_models_of_these_topics_are_taken_and_each_once(nist):
    assert tables(nist)["references"] == [
        {"topic_id": "D0902B", "reference_id": "D", "text": "Kites rose over a café."},
        {"topic_id": "D901A", "reference_id": "C", "text": "Otters stopped the ferry.\nIt was sold."},
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("topics.sgml", "Who flew kites?", "has no <topic>"),
        ("topics.sgml", "<topic><num> d901a </num>", "topic 1: no <num> or no <narr>"),
        ("topics.sgml", FILES["topics.sgml"] * 2, "topic 3: D901A is repeated"),
        ("topics.sgml", "<topic><num>D1A</num><narr>Why?</narr></topic>", "1 of 1 topics, such as D1A"),
        ("docs/main/d901a/FT931-1", "<DOC><DOCNO>FT931-1</DOCNO><TEXT>Pike", "FT931-1 is not one whole <DOC>"),
        ("docs/main/d901a/FT931-1", "<DOC><DOCNO>FT931-1</DOCNO></DOC>", "FT931-1 has a bad date"),
        ("docs/D901A/FT931-1", "", "hold D901A; point --documents at one copy"),
        ("results/peers/D0902.M.250.B.D", "Other words.", "differ; point --models"),
    ],
)
def test_bad_files_are_named(nist, name, text, message):
    (nist / name).parent.mkdir(exist_ok=True)
    (nist / name).write_text(text)
    with pytest.raises(InputError, match=message):
        tables(nist)


def test_the_wrong_models_write_nothing(nist):
    done = import_duc(nist, "--models", "docs")
    assert done.returncode == 2
    assert "no human summaries" in done.stderr
    assert not (nist / "duc").exists()


def test_topics_without_models_are_named(nist):
    shutil.rmtree(nist / "results/models")
    done = import_duc(nist, "--models", "results")
    assert "no human summary for D901A" in done.stderr
    assert len(pq.read_table(nist / "duc/references.parquet")) == 1


def test_a_job_runs_on_an_import_without_models(nist):
    assert "2 topics, 5 documents:" in import_duc(nist).stdout
    assert command("run", nist / "duc", "--out", nist / "out").returncode == 0
    assert set(by_topic(nist / "out")) == {"D901A", "D0902B"}
