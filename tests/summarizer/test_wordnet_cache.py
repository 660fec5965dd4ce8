"""The build, the file format and the cache, on taxonomies of a few words."""

import errno
import logging
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from qfsum.schemas.errors import InputError, QfsumError
from qfsum.summarizer.wordnet import artifact, build, cache
from qfsum.summarizer.wordnet.cache import default_artifact, describe, install, load
from qfsum.summarizer.wordnet.taxonomy import Taxonomy

ANIMALS = Taxonomy(
    pos=["n", "n", "n"],
    words=[["animal"], ["dog", "hound"], ["goose"]],
    hypernyms=[[], [0], [0]],
    irregular={"n": {"geese": ["goose"]}, "v": {}, "a": {}, "r": {}},
    notice="A notice.",
)
INSTALL = "import sys, pathlib; from qfsum.summarizer.wordnet import cache; path = pathlib.Path(sys.argv[1])"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("QFSUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_loaded", {})
    monkeypatch.setattr(build, "read_taxonomy", lambda: ANIMALS)
    return tmp_path / "cache"


@pytest.fixture
def parquet(tmp_path):
    build.build_artifact(tmp_path / "animals.parquet")
    return tmp_path / "animals.parquet"


def rewritten(path, metadata=(), change=lambda table: table, **options):
    table = change(pq.read_table(path)).replace_schema_metadata(artifact.read_metadata(path) | dict(metadata))
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, **options)
    return sink.getvalue().to_pybytes()


def literal_distance(taxonomy, first, second):
    def ancestors(sense):
        steps, queue = {}, [(sense, 0)]
        for node, depth in queue:
            if node not in steps:
                steps[node] = depth
                queue += [(above, depth + 1) for above in taxonomy.hypernyms[node]]
        return steps | ({"root": max(steps.values()) + 1} if taxonomy.pos[sense] == "v" else {})

    ones, others = (
        [ancestors(sense) for sense, words in enumerate(taxonomy.words) if word in words] for word in (first, second)
    )
    return min((a[node] + b[node] for a in ones for b in others for node in a if node in b), default=99)


@pytest.mark.parametrize("max_distance", range(build.LARGEST_MAX_DISTANCE + 1))
@pytest.mark.parametrize("seed", range(3))
def test_the_sparse_product_equals_a_literal_search(monkeypatch, seed, max_distance):
    rng = random.Random(seed)
    pos = ["n"] * 20 + ["v"] * 20
    earlier = [range(max(sense // 20 * 20, sense - 4), sense) for sense in range(40)]
    hypernyms = [rng.sample(senses, min(len(senses), rng.choice([0, 1, 1, 1, 2]))) for senses in earlier]
    names = [rng.sample("abcdefghijklmnopqrstuvwxyz", rng.randrange(3)) for _ in pos]
    taxonomy = Taxonomy(pos, names, hypernyms, {}, "")
    monkeypatch.setattr(build, "BLOCK_WORDS", 7)

    rows = pa.Table.from_batches(build.distance_batches(taxonomy, max_distance)).to_pylist()

    for row in rows:
        expected = [literal_distance(taxonomy, row["word"], other["word"]) for other in rows]
        assert row["neighbours"] == [index for index, steps in enumerate(expected) if steps <= max_distance]
        assert row["distances"] == [steps for steps in expected if steps <= max_distance]


@pytest.mark.parametrize("max_distance", [-1, 7])
def test_an_unreasonable_max_distance_is_refused(tmp_path, max_distance):
    with pytest.raises(InputError, match="from 0 to 6"):
        build.build_artifact(tmp_path / "out.parquet", max_distance)


def test_a_failed_build_leaves_the_earlier_file(parquet, monkeypatch):
    before = parquet.read_bytes()
    monkeypatch.setattr(build, "distance_batches", lambda *_: (1 / 0 for _ in range(1)))
    with pytest.raises(ZeroDivisionError):
        build.build_artifact(parquet)
    assert list(parquet.parent.iterdir()) == [parquet]
    assert parquet.read_bytes() == before


def test_bytes_alone_give_a_working_wordnet(parquet):
    content_hash = install(parquet.read_bytes())
    wordnet = load(content_hash)
    assert wordnet is load(install(parquet))
    assert (wordnet.size, wordnet.max_distance, wordnet.content_hash) == (4, 4, content_hash)
    (goose,) = wordnet.lemmas("geese")
    assert [values.tolist() for values in wordnet.neighbours(goose)] == [[0, 1, 2, 3], [1, 2, 2, 0]]


def test_the_hash_follows_the_content_not_the_encoding(parquet, tmp_path, monkeypatch):
    content_hash = describe(parquet)["content_hash"]
    monkeypatch.setattr(artifact, "BLOCK_WORDS", 3)
    assert install(rewritten(parquet, compression="gzip", row_group_size=1)) == content_hash
    build.build_artifact(tmp_path / "near.parquet", 1)
    assert install(tmp_path / "near.parquet") != content_hash


BAD_FILES = {
    "missing": (lambda path: path.with_name("absent"), "does not exist"),
    "empty": (lambda path: b"", "not a Parquet file"),
    "cut short": (lambda path: path.read_bytes()[:-100], "damaged"),
    "overwritten page": (lambda path: b"PAR1" + bytes(40) + path.read_bytes()[44:], "damaged"),
    "newer": (lambda path: rewritten(path, {b"qfsum.wordnet.format_version": b"99"}), "format version 99"),
    "bad header": (lambda path: rewritten(path, {b"qfsum.wordnet.header": b"{}"}), "header"),
    "lost forms": (lambda path: rewritten(path, {b"qfsum.wordnet.irregular": b"{}"}), "match its hash"),
    "lost row": (lambda path: rewritten(path, change=lambda table: table.slice(1)), "match its hash"),
    "lost column": (lambda path: rewritten(path, change=lambda table: table.select([0])), "columns"),
}


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize(("spoil", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(parquet, folder, spoil, cause, installed):
    if installed:
        install(parquet)
    with pytest.raises(InputError, match=cause):
        install(spoil(parquet))
    assert len(list(folder.glob("*.arrow"))) == installed
    assert not list(folder.glob(".*.tmp"))


def test_another_parquet_file_is_refused(tmp_path):
    pq.write_table(pa.table({"text": ["Hello."]}), tmp_path / "documents.parquet")
    with pytest.raises(InputError, match=r"documents\.parquet is not a WordNet artifact"):
        describe(tmp_path / "documents.parquet")


def test_loading_what_was_never_installed_names_the_cache():
    with pytest.raises(QfsumError, match="QFSUM_CACHE"):
        load("0" * 32)


def test_many_threads_build_once_and_log_one_line(caplog):
    with caplog.at_level(logging.INFO, "qfsum"), ThreadPoolExecutor(8) as pool:
        wordnets = set(pool.map(lambda _: load(install(default_artifact())), range(8)))
    assert len(wordnets) == len(caplog.records) == 1


def test_processes_recover_together_from_one_killed_midway(parquet, folder):
    def start(code):
        return subprocess.Popen([sys.executable, "-c", f"{INSTALL}; {code}", parquet])

    assert start("import os; os.fsync = lambda _: os._exit(9); cache.install(path)").wait() == 9
    assert list(folder.glob(".*.tmp")) and not list(folder.glob("*.arrow"))

    check = "assert cache.load(cache.install(path)).size == 4; assert 'nltk' not in sys.modules"
    processes = [start(check) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert not list(folder.glob(".*.tmp"))


def test_cached_files_cut_short_are_made_again(folder):
    install(default_artifact())
    for path in (*folder.glob("*.parquet"), *folder.glob("*.arrow")):
        os.truncate(path, 100)
    assert load(install(default_artifact())).size == 4


def test_a_full_cache_may_be_read_only(parquet, monkeypatch):
    content_hash = install(default_artifact())
    recompressed = rewritten(parquet, compression="gzip")

    # Permission bits don't stop root, which is who runs tests in most containers.
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "touch", refuse)
    for writer in ("FileLock", "atomic_write", "build_artifact"):
        monkeypatch.setattr(cache, writer, refuse)
    assert install(default_artifact()) == install(recompressed) == content_hash
    assert load(content_hash).size == 4


def test_an_unwritable_empty_cache_names_the_setting(parquet, monkeypatch):
    monkeypatch.setenv("QFSUM_CACHE", str(parquet / "below-a-file"))
    for call in (default_artifact, lambda: install(parquet)):
        with pytest.raises(QfsumError, match="set QFSUM_CACHE") as caught:
            call()
        assert caught.value.exit_status == 1
