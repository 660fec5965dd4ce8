"""The part of WordNet that ships with the package: senses, their words and hypernyms, irregular forms."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from qfsum.schemas.errors import InputError
from qfsum.summarizer.wordnet.atomic import atomic_write

WORDNET_VERSION = "3.0"
SHIPPED = Path(__file__).parent / "data"

_FILE_STEMS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PRINCETON_FILES = [name for stem in _FILE_STEMS.values() for name in (f"data.{stem}", f"index.{stem}", f"{stem}.exc")]
_SENSES = pa.schema({"pos": pa.string(), "words": pa.list_(pa.string()), "hypernyms": pa.list_(pa.int32())})
_IRREGULAR = pa.schema({"pos": pa.string(), "form": pa.string(), "bases": pa.list_(pa.string())})

IrregularForms = dict[str, dict[str, list[str]]]
"""Part of speech → inflected form → its base forms."""


@dataclass(frozen=True, slots=True)
class Taxonomy:
    """WordNet's senses (synsets). A sense's id is its index in the three lists."""

    pos: list[str]
    words: list[list[str]]
    hypernyms: list[list[int]]
    irregular: IrregularForms
    notice: str


def read_taxonomy(folder: Path = SHIPPED) -> Taxonomy:
    """Read what `write_taxonomy` wrote."""
    irregular: IrregularForms = {pos: {} for pos in _FILE_STEMS}
    for row in pq.ParquetFile(folder / "irregular.parquet").read().to_pylist():
        irregular[row["pos"]][row["form"]] = row["bases"]
    senses = pq.ParquetFile(folder / "senses.parquet").read().to_pydict()
    return Taxonomy(**senses, irregular=irregular, notice=(folder / "LICENSE").read_text(encoding="utf-8"))


def write_taxonomy(wordnet_dir: Path, out_dir: Path) -> None:
    """Extract the taxonomy and Princeton's notice from the WordNet database files in `wordnet_dir`.

    Only words made of letters are kept, lower-cased. Senses left with no word stay, as paths cross them.
    """
    with nltk_reader(wordnet_dir) as reader:
        synsets = [synset for pos in _FILE_STEMS for synset in reader.all_synsets(pos)]
        ids = {synset: index for index, synset in enumerate(synsets)}
        senses = [
            {
                "pos": "a" if synset.pos() == "s" else synset.pos(),
                "words": sorted({name.lower() for name in synset.lemma_names() if name.isalpha()}),
                "hypernyms": sorted(ids[above] for above in synset.hypernyms() + synset.instance_hypernyms()),
            }
            for synset in synsets
        ]
        irregular = [
            {"pos": pos, "form": form, "bases": bases}
            for pos in _FILE_STEMS
            for form, bases in sorted(reader._exception_map[pos].items())
            if any(word.isalpha() for word in (form, *bases))
        ]
    try:
        for name, rows, schema in (("senses", senses, _SENSES), ("irregular", irregular, _IRREGULAR)):
            with atomic_write(out_dir / f"{name}.parquet") as file:
                table = pa.Table.from_pylist(rows, schema)
                pq.write_table(table, file, compression="zstd", compression_level=19, use_dictionary=["pos"])
        with atomic_write(out_dir / "LICENSE") as file:
            file.write(_notice(wordnet_dir).encode())
    except OSError as error:
        raise InputError(f"cannot write the taxonomy to {out_dir}: {error}") from error


@contextmanager
def nltk_reader(wordnet_dir: Path) -> Iterator[Any]:
    """Yield NLTK's reader on Princeton's files, with no need for `nltk.download`."""
    if missing := [name for name in _PRINCETON_FILES if not (wordnet_dir / name).is_file()]:
        raise InputError(f"{wordnet_dir} is not a WordNet database folder: it lacks {missing[0]}")
    if f"WordNet {WORDNET_VERSION} " not in _notice(wordnet_dir):
        raise InputError(f"{wordnet_dir} does not hold WordNet {WORDNET_VERSION}")

    # Importing NLTK takes a second, which no run should pay.
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping for other languages, which needs NLTK's own download."""

    with tempfile.TemporaryDirectory() as folder:
        for name in _PRINCETON_FILES:
            shutil.copyfile(wordnet_dir / name, Path(folder, name))
        # NLTK wants names for the 45 lexicographer files. Debian ships none, and nothing here reads them.
        Path(folder, "lexnames").write_text("".join(f"{index} file{index} 0\n" for index in range(45)))
        # NLTK reads corpora only from folders on its data path.
        nltk.data.path.append(folder)
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The multilingual functions")
                reader = Reader(folder, None)
            yield reader
        finally:
            nltk.data.path.remove(folder)


def _notice(wordnet_dir: Path) -> str:
    """Princeton's licence: the indented, numbered lines that open each data file."""
    with (wordnet_dir / "data.noun").open(encoding="utf-8", errors="replace") as file:
        lines = takewhile(lambda line: line.startswith("  "), file)
        return "".join(line.strip().partition(" ")[2] + "\n" for line in lines)
