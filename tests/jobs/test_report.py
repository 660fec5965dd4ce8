import base64
import json
import os
import re
import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pytest

import qfsum
from qfsum.jobs.output import part_file, read_part, write_parquet
from qfsum.jobs.report import leaderboard, sweep_plots, topics, write_report
from qfsum.jobs.storage import locate
from qfsum.schemas.errors import InputError

from support import command, example, manifest, write_input

MARKUP = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!--"
FLAGS = "gpu quic background-networking component-update sync"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    text = f"The zeppelin crew wrote {MARKUP} on the hull of the zeppelin before the flight."
    topic = {"topic_id": "marked", "collection_id": "marked", "query": f"zeppelin {MARKUP}"}
    document = {"collection_id": "marked", "doc_id": "hull", "title": f"Log {MARKUP}", "text": text}
    return write_input(
        tmp_path_factory.mktemp("source"),
        topics=[*example("topics")[:3], topic, {"topic_id": "bare", "collection_id": "none", "query": "rain"}],
        documents=[row | {"link": f"link {MARKUP}"} for row in [*example("documents"), document]],
    )


@pytest.fixture(scope="module")
def run(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    qfsum.run(source, out, words=100, workers=1, keep_columns=["link"])
    return out


@pytest.fixture(scope="module")
def sweep(source, tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    grid = {"grid": {"ranking.alpha": [0.5, 0.8], "selection.penalty": [2, 8]}}
    qfsum.sweep(source, grid, out, preset="paper", words=100, workers=1)
    board = read_part(locate(out), "leaderboard", 0)
    rows = [row | {"name": f"name {MARKUP}"} for row in board.to_pylist()]
    write_parquet(part_file(locate(out), "leaderboard", 0), pa.Table.from_pylist(rows, board.schema))
    return out


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--no-first-run", *(f"--disable-{name}" for name in FLAGS.split())]
    with sync_playwright() as playwright:
        # Without `chromium_sandbox`, Playwright passes --no-sandbox, which only root needs.
        yield playwright.chromium.launch(executable_path=path, args=flags, chromium_sandbox=os.geteuid() != 0)


@contextmanager
def opened(browser, out):
    url, requests, faults = f"file://{write_report(locate(out))}", [], []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request.url))
        for event in "console", "pageerror":
            page.on(event, lambda fault: faults.append(fault))
        page.goto(url)
        yield page
        assert page.locator("script").count() == 2
        assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.closest('figure'))")
    assert (requests, faults) == ([url], [])


def page_of(out):
    return write_report(locate(out)).read().decode()


def shown_topics(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def board_of(settings):
    count = len(next(iter(settings.values())))
    columns = {"config_id": list(map(str, range(count))), "ROUGE-2": np.linspace(0.2, 0.1, count), **settings}
    return leaderboard.Leaderboard(pa.table(columns), "ROUGE-2", list(settings), "0", str(count - 1))


def test_a_run_page_searches_and_shows_markup_as_text(browser, run):
    with opened(browser, run) as page:
        assert page.locator("#list button").count() == 5
        page.fill("#search", "ZEPPELIN hull")
        assert page.locator("#list button").count() == 1
        assert page.inner_text("#detail h3") == f"zeppelin {MARKUP}"
        assert "<img src=x onerror=alert(2)>" in page.inner_text("#detail .sentence")
        assert page.inner_text("#detail .source") == f"Log {MARKUP} · doc_id: hull · link: link {MARKUP}"
        page.fill("#search", "")
        page.select_option("#status", "empty")
        assert page.locator("#list b").all_inner_texts() == ["bare"]


def test_a_sweep_page_shows_the_leaderboard_plots_and_one_configuration(browser, sweep):
    with opened(browser, sweep) as page:
        assert f"name {MARKUP}" in page.inner_text("#leaderboard .baseline")
        assert [page.locator(f"#{name} img").count() for name in ("settings", "pairs")] == [2, 1]
        assert page.locator("#list button").count() == 5
        page.fill("#search", "zeppelin")
        assert page.inner_text("#detail h3") == f"zeppelin {MARKUP}"


def test_the_command_writes_a_page_that_agrees_with_the_run(run):
    result = command("report", run)
    assert (result.returncode, result.stdout) == (0, f"{run}/report.html\n")
    page = (run / "report.html").read_text()
    assert f"ROUGE-2: mean {manifest(run)['rouge']['ROUGE-2']:.4f}" in page
    assert not any(text in page for text in ("<img src=x", "<!--", "not complete", "a sample of"))


def test_a_folder_without_a_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no run"):
        write_report(locate(tmp_path))


def test_a_stopped_run_at_a_url_is_reported_as_incomplete(run, tmp_path):
    out = f"memory://{tmp_path.name}"
    (locate(out) / "run.json").write(json.dumps(manifest(run) | {"complete": False}).encode())
    assert "not complete" in page_of(out)


def test_a_stopped_sweep_shows_each_topic_once(sweep, tmp_path):
    out = shutil.copytree(sweep, tmp_path / "out", ignore=shutil.ignore_patterns("leaderboard", "metrics"))
    (out / "run.json").write_text(json.dumps(manifest(sweep) | {"complete": False, "sweep": None}))
    assert len(shown_topics(page_of(out))) == 5


def test_a_sample_is_announced_repeats_and_favours_trouble(run, monkeypatch):
    monkeypatch.setattr(topics, "MAX_TOPICS", 2)
    page = page_of(run)
    assert "a sample of 2 of the 5 topics" in page
    assert [topic["status"] for topic in shown_topics(page)] == ["empty", "ok"]
    assert topics.sample_topics(locate(run), manifest(run)["parts"], None)[1]["id"] == shown_topics(page)[1]["id"]


def test_a_large_random_sweep_has_bounded_rows_and_plots(monkeypatch):
    monkeypatch.setattr(sweep_plots, "MAX_CURVES", 1)
    monkeypatch.setattr(sweep_plots, "MAX_HEAT_MAPS", 1)
    a, b, c = np.random.default_rng(0).random((3, 10_000))
    board = board_of({"a": a, "tied": a, "b": b, "c": c > 0.5})
    plots = sweep_plots.plot_settings(board)
    assert (plots.curves_left_out, plots.heat_maps_left_out) == (3, 4)
    assert [row["rank"] for row in board.shown_rows()] == [*range(1, leaderboard.MAX_ROWS + 1), 10_000]


def test_plot_labels_stay_text():
    (curve,) = sweep_plots.plot_settings(board_of({"weights": ["<script>", r"$\x$", "洪水\0", None]})).curves
    svg = ElementTree.fromstring(base64.b64decode(curve.url.partition(",")[2]))
    assert {"<script>", r"$\x$", "洪水 ", "none"} <= set(svg.itertext())
