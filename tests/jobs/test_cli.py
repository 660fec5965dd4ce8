import re

from support import EXAMPLE, ROOT, command


def test_run_ends_with_counts_scores_and_the_output(tmp_path):
    done = command("run", EXAMPLE, "--out", tmp_path, "--words", 100)
    assert done.returncode == 0
    assert re.search(r"5 topics in [\d.]+ s: 5 computed, 0 reused, 0 failed", done.stdout)
    assert "ROUGE-2" in done.stdout
    assert str(tmp_path) in done.stdout


def test_summarize_prints_each_sentence_with_its_file():
    done = command("summarize", "--query", "flood damage", "--words", 60, "examples/flood", cwd=ROOT)
    summary, sources = done.stdout.split("\n\n")
    files = dict(line.split(" ", 1) for line in sources.splitlines())
    for line in summary.splitlines():
        sentence, _, mark = line.rpartition(" ")
        assert sentence in (ROOT / files[mark]).read_text(encoding="utf-8")


def test_a_built_artifact_can_be_inspected_and_used(tmp_path):
    file = tmp_path / "near.parquet"
    assert command("wordnet", "build", "--out", file, "--max-distance", 1).returncode == 0
    assert "max_distance: 1" in command("wordnet", "info", file).stdout
    assert "0 automobile" in command("wordnet", "neighbours", "cars").stdout.splitlines()
    options = "--wordnet", file, "--set", "expansion.wordnet_distance=1"
    assert command("run", EXAMPLE, "--out", tmp_path / "out", *options).returncode == 0


def test_the_settings_page_is_current():
    table = command("settings", "--markdown").stdout
    assert table in (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
