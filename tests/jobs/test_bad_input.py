import pytest

import qfsum

from support import EXAMPLE, command, contents, example, without, write_input

TOPICS, DOCUMENTS = example("topics"), example("documents")


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        ({"topics": None}, {}, "no table 'topics'"),
        ({"documents": None}, {}, "no table 'documents'"),
        ({"topics": without(TOPICS, "query")}, {}, "topics.parquet has no column 'query'"),
        ({"documents": without(DOCUMENTS, "text")}, {}, "--column text=NAME"),
        ({"references": without(example("references"), "topic_id")}, {}, "references.parquet has no column"),
        ({"documents": without(DOCUMENTS, "collection_id")}, {}, "--column .* --search"),
        ({"topics": [*TOPICS, TOPICS[0]]}, {}, "topic_id .* is repeated"),
        ({"topics": [*TOPICS, TOPICS[0] | {"topic_id": None}]}, {}, "row 6: topic_id is empty"),
        ({"topics": [TOPICS[0] | {"words": 0}]}, {}, "row 1: words must be"),
        (
            {"topics": [TOPICS[0] | {"words": "5"}, TOPICS[1] | {"words": "many"}]},
            {},
            "row 2, column 'words'",
        ),
        ({"documents": [*DOCUMENTS, DOCUMENTS[0] | {"text": "Other."}]}, {}, "share the doc_id .* row 1 and"),
        ({"documents": [DOCUMENTS[0] | {"date": "soon"}]}, {}, "row 1, column 'date'"),
        ({}, {"columns": {"date": "published"}}, "no column 'published'"),
        ({}, {"columns": {"body": "text"}}, "left side"),
        ({}, {"keep_columns": ["link"]}, "--keep-column link"),
        ({}, {"settings": {"expansion.wordnet_distance": 5}}, "reaches only 4"),
        ({}, {"wordnet": EXAMPLE / "topics.parquet"}, "artifact"),
        ({}, {"workers": 0}, "--workers"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_results_alone(tmp_path, undisturbed, tables, options, message):
    qfsum.run(EXAMPLE, tmp_path / "out", words=100)
    before = (tmp_path / "out" / "run.json").read_bytes()
    with pytest.raises(qfsum.InputError, match=message):
        qfsum.run(write_input(tmp_path / "in", **tables), tmp_path / "out", **options)
    assert contents(tmp_path / "out") == undisturbed
    assert (tmp_path / "out" / "run.json").read_bytes() == before


def test_a_half_written_file_is_named(tmp_path):
    file = write_input(tmp_path) / "documents.parquet"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(qfsum.InputError, match=r"documents\.parquet is damaged"):
        qfsum.run(tmp_path, tmp_path / "out")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "does not exist"),
        ([EXAMPLE, "--set", "ranking.alpha=1"], "< 1"),
        ([EXAMPLE, "--set", "x"], "KEY"),
    ],
)
def test_the_command_exits_2_without_a_traceback(tmp_path, arguments, message):
    done = command("run", *arguments, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("typed", ["Flood", "flood.", "\uff46lood"])
def test_an_id_that_nearly_matches_is_refused_unless_forced(tmp_path, typed):
    stray = {"collection_id": typed, "doc_id": "stray", "text": "The levee broke."}
    folder = write_input(tmp_path / "in", documents=[*example("documents"), stray])
    with pytest.raises(qfsum.InputError, match=f"row 20: the collection_id '{typed}' matches no topic, but 'flood'"):
        qfsum.run(folder, tmp_path / "out", workers=1)
    assert qfsum.run(folder, tmp_path / "out", workers=1, force=True).unmatched["documents"] == 1
