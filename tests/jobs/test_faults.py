"""Each fault must end with the rows of an undisturbed run, and a sound output at every point before."""

import json
import signal

import psutil
import pytest

import qfsum
from qfsum.jobs.storage import locate

from support import (
    EXAMPLE,
    assert_sound,
    by_topic,
    command,
    contents,
    example,
    faulty,
    manifest,
    start,
    wait_until,
    write_input,
)


def with_topics(folder, *queries):
    extra = [{"topic_id": query, "query": query, "collection_id": "flood", "title": None} for query in queries]
    return write_input(folder, topics=[*example("topics"), *extra])


def ordinary_rows(out):
    return {table: [row for row in rows if row["topic_id"].islower()] for table, rows in contents(out).items()}


@pytest.mark.parametrize("where", ["small", "cluster"])
def test_a_topic_that_raises_crashes_or_hangs_fails_alone_and_is_tried_again(tmp_path, request, undisturbed, where):
    folder, out = with_topics(tmp_path / "in", "RAISE", "CRASH", "HANG_IN_C"), tmp_path / "out"
    options = []
    if where == "cluster":
        cluster = request.getfixturevalue("cluster")
        worker = cluster.add_worker(**faulty())
        options = ["--scheduler", cluster.address]
    done = command("run", folder, "--out", out, "--words", 100, "--deadline", 2, *options, env=faulty())
    assert done.returncode == 3, done.stderr
    assert where == "small" or worker.poll() is None
    assert ordinary_rows(out) == undisturbed
    reasons = {name: row["reason"] for name, row in by_topic(out).items() if row["status"] == "failed"}
    assert reasons.keys() == {"RAISE", "CRASH", "HANG_IN_C"}
    assert ("KeyError" in reasons["RAISE"], "SIGKILL" in reasons["CRASH"], "deadline" in reasons["HANG_IN_C"]) == (
        1,
        1,
        1,
    )
    assert "Ansel" not in reasons["RAISE"] + done.stderr
    assert qfsum.run(folder, out, words=100).changes == {"failed last time": 3}
    assert manifest(out)["failed"] == 0


def test_a_topic_that_kills_the_calling_process_is_isolated_on_the_next_run(tmp_path, undisturbed):
    folder, out = with_topics(tmp_path / "in", "HANG", "crash CRASH"), tmp_path / "out"
    arguments = "run", folder, "--out", out, "--words", 100, "--workers", 1, "--deadline", 1
    assert command(*arguments, env=faulty()).returncode == -signal.SIGKILL
    assert command(*arguments, env=faulty()).returncode == 3
    assert ordinary_rows(out) == undisturbed
    assert manifest(out)["failed"] == 2


def test_a_topic_that_takes_whole_workers_down_is_found_by_halving(tmp_path, undisturbed):
    folder = write_input(
        tmp_path / "in",
        topics=[example("topics")[0], {"topic_id": "X", "query": "KILL_WORKER", "collection_id": "flood"}],
    )
    environment = faulty(DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES=0)
    done = command("run", folder, "--out", tmp_path / "out", "--words", 100, "--workers", 2, env=environment)
    assert done.returncode == 3, done.stderr
    assert by_topic(tmp_path / "out")["X"]["reason"] == "killed every worker that ran it"
    assert ordinary_rows(tmp_path / "out")["summaries"][0] in undisturbed["summaries"]


def test_a_run_stops_early_when_most_topics_fail(tmp_path):
    topics = [{"topic_id": number, "query": "RAISE", "documents": ["The river rose."]} for number in range(100)]
    folder = write_input(tmp_path / "in", topics=topics, documents=None, references=None)
    done = command("run", folder, "--out", tmp_path / "out", env=faulty())
    assert (done.returncode, "most topics fail" in done.stderr, "KeyError" in done.stderr) == (1, True, True)
    assert not manifest(tmp_path / "out")["complete"]


@pytest.mark.parametrize(
    ("fault", "words_after"),
    [
        ("kill:/results/:1", 60),
        ("kill:/runs/.*/sentences/:2", 60),
        ("kill:/out/sentences/:2", 60),
        ("kill:/out/sentences/:2", 100),
        ("kill:/out/metrics/:1", 100),
        ("kill:/out/run.json:2", 60),
        ("full:/results/:1", 60),
        ("full:/out/sentences/:2", 60),
    ],
)
def test_the_job_resumes_after_a_kill_or_a_full_disk(root, tmp_path, fault, words_after):
    """The first run is at 100 words and the struck one at 60, so 100 afterwards changes the settings back."""
    out = f"{root}/out"
    first = qfsum.run(EXAMPLE, out, words=100, workers=1)
    done = command("run", EXAMPLE, "--out", out, "--words", 60, "--workers", 1, env=faulty(FAULT_WRITE=fault))
    assert done.returncode == (1 if fault.startswith("full") else -signal.SIGKILL)
    assert "Traceback" not in done.stderr
    assert_sound(out)
    assert len(by_topic(out)) == 5
    assert not manifest(out)["complete"] or manifest(out)["run_id"] == first.run_id

    resumed = qfsum.run(EXAMPLE, out, words=words_after, workers=1)
    qfsum.run(EXAMPLE, tmp_path / "fresh", words=words_after, workers=1)
    assert contents(out) == contents(tmp_path / "fresh")
    assert resumed.reused == 5 or "results" in fault or words_after == 100
    assert not (locate(out) / "_staging").exists()


@pytest.mark.parametrize("victim", ["worker", "client", "scheduler"])
def test_a_cluster_run_survives_or_resumes_after_a_kill(root, tmp_path, cluster, undisturbed, victim):
    gate, out = tmp_path / "gate", f"{root}/out"
    arguments = "run", with_topics(f"{root}/in", "WAIT"), "--out", out, "--words", 100
    client = start(
        *arguments, "--scheduler", cluster.address, env=faulty(DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT="5s")
    )
    worker = cluster.add_worker(**faulty(FAULT_GATE=gate))
    wait_until((tmp_path / "gate.reached").exists)
    {"worker": worker, "client": client, "scheduler": cluster.scheduler}[victim].kill()
    assert_sound(out)
    if victim == "worker":
        cluster.add_worker()
        assert client.wait(120) == 0
    else:
        errors = client.communicate(timeout=120)[1]
        assert victim == "client" or (client.returncode, "lost the scheduler" in errors) == (1, True)
        qfsum.run(arguments[1], out, words=100, workers=1)
    gate.touch()
    if victim == "client":  # its task is still running, and now writes its results
        wait_until((locate(out) / "_staging" / "results").children)
        assert_sound(out)
        assert qfsum.run(arguments[1], out, words=100, workers=1).computed == 0
    assert ordinary_rows(out) == undisturbed
    assert by_topic(out)["WAIT"]["status"] != "failed"


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_second_run_is_refused_and_a_signal_stops_the_first_cleanly(root, tmp_path, stop, workers):
    out = f"{root}/out"
    arguments = "run", with_topics(tmp_path / "in", "WAIT"), "--out", out, "--workers", workers
    first = start(*arguments, env=faulty(FAULT_GATE=tmp_path / "gate"))
    wait_until((tmp_path / "gate.reached").exists)
    family = [psutil.Process(first.pid), *psutil.Process(first.pid).children(recursive=True)]
    listening = {each.laddr.ip for process in family for each in process.net_connections() if each.status == "LISTEN"}
    assert listening <= {"127.0.0.1"}
    with pytest.raises(qfsum.QfsumError, match="another run is writing"):
        qfsum.run(EXAMPLE, out, workers=1)
    first.send_signal(stop)
    errors = first.communicate(timeout=60)[1]
    assert (first.returncode, "Traceback" in errors, "resumes" in errors) == (1, False, True)
    assert not locate(out).fs.find(f"{locate(out).path}/_staging/runs")
    wait_until(lambda: not any(process.is_running() and process.status() != "zombie" for process in family))
    assert qfsum.run(EXAMPLE, out, workers=1).complete


def test_a_cluster_without_workers_or_with_other_versions_is_refused(tmp_path, cluster):
    arguments = "run", EXAMPLE, "--out", tmp_path, "--scheduler", cluster.address, "--log-format", "json"
    done = command(*arguments, "--wait", 1)
    assert done.returncode == 1
    assert "no worker" in [json.loads(line) for line in done.stderr.splitlines()][-1]["message"]
    cluster.add_worker(**faulty(FAULT_VERSION="0.0.1"))
    done = command(*arguments)
    assert (done.returncode, "qfsum 0.0.1 against" in done.stderr) == (2, True)
