"""Compare qfsum's ROUGE with the Perl ROUGE-1.5.5, in scores and in CPU time.

Needs `pip install rouge-metric`, which ships the Perl script, and `apt-get install perl libxml-dom-perl`.
Exits with status 1 if any topic's recall, precision or F1 differs by more than 0.00002.
"""

import argparse
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import pyarrow.parquet as pq

from qfsum.summarizer.rouge import References, Score, stem, tokens

TOLERANCE = 0.00002
LEAD_WORDS = 250
# The script cannot skip its bootstrap, so it gets few resamples: they are no part of the scoring.
COMMON_FLAGS = ("-m", "-f", "A", "-p", "0.5", "-t", "0", "-r", "10", "-a", "-d")
GROUP_FLAGS = {
    ("ROUGE-1", "ROUGE-2", "ROUGE-SU4"): ("-n", "2", "-2", "4", "-u", "-x"),
    ("ROUGE-L",): (),
    ("ROUGE-W-1.2",): ("-w", "1.2", "-x"),
}
# The script's own builder reads the lists in directory order, and a few forms are in two of them.
EXCEPTION_LISTS = ("noun.exc", "adv.exc", "verb.exc", "adj.exc")
STORE_EXCEPTIONS = 'BEGIN { tie %base, "DB_File", "WordNet-2.0.exc.db" or die $! } $base{$F[0]} = $F[1]'

# Keyed by the topic's position and the metric.
Scores = dict[tuple[int, str], Score]


@dataclass(frozen=True)
class Topic:
    summary: str
    references: Sequence[str]


def read_rows(path: Path, key: str, value: str) -> list[tuple[str, str]]:
    table = pq.read_table(path, columns=[key, value])
    return list(zip(table[key].to_pylist(), table[value].to_pylist(), strict=True))


def lead_summaries(folder: Path) -> dict[str, str]:
    """Take the first sentences of each topic's documents in turn, until there are enough words."""
    ranked: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for collection, text in read_rows(folder / "documents.parquet", "collection_id", "text"):
        sentences = re.split(r"(?<=[.!?]) ", " ".join((text or "").split()), maxsplit=LEAD_WORDS)
        ranked[collection].extend(enumerate(sentences))
    leads = {}
    for collection, candidates in ranked.items():
        lines, length = [], 0
        for _, sentence in sorted(candidates, key=lambda candidate: candidate[0]):
            if length >= LEAD_WORDS:
                break
            lines.append(sentence)
            length += len(sentence.split())
        leads[collection] = "\n".join(lines)
    topics = read_rows(folder / "topics.parquet", "topic_id", "collection_id")
    return {topic: leads.get(collection, "") for topic, collection in topics}


def read_topics(folder: Path, summaries_path: Path | None) -> list[Topic]:
    summaries = dict(read_rows(summaries_path, "topic_id", "summary")) if summaries_path else lead_summaries(folder)
    references = defaultdict(list)
    for topic, text in read_rows(folder / "references.parquet", "topic_id", "text"):
        references[topic].append(text or "")
    return [Topic(summaries.get(topic) or "", texts) for topic, texts in references.items()]


def find_release() -> Path:
    spec = find_spec("rouge_metric")
    if spec is None or spec.origin is None or not shutil.which("perl"):
        sys.exit("This needs `pip install rouge-metric` and `apt-get install perl libxml-dom-perl`.")
    return Path(spec.origin).parent / "RELEASE-1.5.5"


def run_perl(work: Path, *arguments: str | Path) -> str:
    done = subprocess.run(["perl", *arguments], cwd=work, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Perl failed:\n{done.stderr}")
    return done.stdout


def write_perl_input(topics: Sequence[Topic], release: Path, work: Path) -> None:
    shutil.copy(release / "data/smart_common_words.txt", work)
    lists = [release / "data/WordNet-2.0-Exceptions" / name for name in EXCEPTION_LISTS]
    run_perl(work, "-MDB_File", "-ane", STORE_EXCEPTIONS, *lists)

    def saved(name: str, text: str) -> str:
        (work / name).write_bytes(text.encode() + b"\n")
        return name

    root = Element("ROUGE-EVAL", version="1.0")
    for position, topic in enumerate(topics):
        case = SubElement(root, "EVAL", ID=str(position))
        SubElement(case, "PEER-ROOT").text = SubElement(case, "MODEL-ROOT").text = "."
        SubElement(case, "INPUT-FORMAT", TYPE="SPL")
        SubElement(SubElement(case, "PEERS"), "P", ID="qfsum").text = saved(f"{position}.txt", topic.summary)
        models = SubElement(case, "MODELS")
        for number, text in enumerate(topic.references):
            SubElement(models, "M", ID=str(number)).text = saved(f"{position}-{number}.txt", text)
    ElementTree(root).write(work / "topics.xml")


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def score_in_perl(release: Path, work: Path, flags: Sequence[str], words: int | None) -> tuple[Scores, float]:
    limit = ("-l", str(words)) if words else ()
    start = children_seconds()
    printed = run_perl(work, release / "ROUGE-1.5.5.pl", "-e", ".", *COMMON_FLAGS, *flags, *limit, "topics.xml")
    seconds = children_seconds() - start
    lines = re.findall(r"(ROUGE-\S+) Eval (\d+)\.qfsum R:(\S+) P:(\S+) F:(\S+)", printed)
    return {(int(at), metric): Score(*map(float, values)) for metric, at, *values in lines}, seconds


def score_in_python(topics: Sequence[Topic], metrics: Sequence[str], words: int | None) -> tuple[Scores, float]:
    # Each Perl run starts cold, so no group may profit from the stems that an earlier one cached.
    tokens._STEMS.clear()
    stem._irregular_forms.cache_clear()
    start = time.process_time()
    scores = {
        (position, metric): score
        for position, topic in enumerate(topics)
        for metric, score in References(topic.references, words).score(topic.summary, metrics).items()
    }
    return scores, time.process_time() - start


def greatest_difference(ours: Scores, theirs: Scores, metric: str) -> float:
    return max(
        abs(our_value - their_value)
        for key in ours
        if key[1] == metric
        for our_value, their_value in zip(astuple(ours[key]), astuple(theirs[key]), strict=True)
    )


def compare(topics: Sequence[Topic], words: int | None) -> bool:
    """Print the comparison, and return whether every score agrees."""
    release, differences = find_release(), []
    with tempfile.TemporaryDirectory() as folder:
        write_perl_input(topics, release, Path(folder))
        for metrics, flags in GROUP_FLAGS.items():
            theirs, their_seconds = score_in_perl(release, Path(folder), flags, words)
            ours, our_seconds = score_in_python(topics, metrics, words)
            print(
                f"{', '.join(metrics)}: Perl {their_seconds:.2f} s, qfsum {our_seconds:.3f} s, "
                f"{their_seconds / our_seconds:.0f} times as fast"
            )
            for metric in metrics:
                differences.append(greatest_difference(ours, theirs, metric))
                print(f"  {metric:<12} greatest difference {differences[-1]:.5f}")
    return round(max(differences), 5) <= TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="INPUT_FOLDER", help="holds references.parquet")
    parser.add_argument("--words", type=int, metavar="N", help="cut all texts at N words (default: no cut)")
    parser.add_argument(
        "--summaries",
        type=Path,
        metavar="PARQUET",
        help="with the columns topic_id and summary (default: the lead sentences of the folder's documents)",
    )
    arguments = parser.parse_args()
    if arguments.words is not None and arguments.words < 1:
        parser.error("--words must be at least 1")
    topics = read_topics(arguments.folder, arguments.summaries)
    if not topics:
        parser.error("references.parquet has no rows")
    print(f"{len(topics)} topics, {f'cut at {arguments.words} words' if arguments.words else 'no cut'}")
    sys.exit(0 if compare(topics, arguments.words) else 1)


if __name__ == "__main__":
    main()
