"""The files in deploy/: checked against their schemas, and their own commands run on loopback."""

import json
import os
import re
import runpy
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
import tomllib
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

import jsonschema
import psutil
import pytest
import yaml

from support import EXAMPLE, ROOT, by_topic, example

DEPLOY = ROOT / "deploy"
SLURM = DEPLOY / "slurm.py"
SERVICE = DEPLOY / "systemd" / "qfsum.service"
PROGRAMS = Path(sys.executable).parent


def load(name):
    return yaml.safe_load((DEPLOY / name).read_text())


COMPOSE = load("compose.yaml")
DASKJOB = load("kubernetes/daskjob.yaml")
CLUSTER = DASKJOB["spec"]["cluster"]["spec"]
CRON = load("kubernetes/cronjob.yaml")["spec"]["jobTemplate"]["spec"]


def directives(path, name, separator="="):
    return re.findall(rf"^{name}{separator}(.*)$", path.read_text(), re.MULTILINE)


def command_of(part):
    (container,) = part["spec"]["containers"]
    return container["command"]


def swap(words, swaps):
    pattern = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return [re.sub(pattern, lambda match: str(swaps[match[0]]), word) for word in words]


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def assert_summarized(out):
    assert by_topic(out).keys() == {topic["topic_id"] for topic in example("topics")}


def assert_on_loopback(*ids):
    for parent in map(psutil.Process, ids):
        for process in parent, *parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                assert {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"} <= {"127.0.0.1"}


def kill_group(leader):
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


@pytest.fixture
def start(tmp_path):
    """Starts a command in a process group that ends with the test."""
    started = []

    def start(*words, **environment):
        path = os.pathsep.join([str(tmp_path), str(PROGRAMS), os.environ["PATH"]])
        environment = os.environ | {name: str(value) for name, value in environment.items()} | {"PATH": path}
        started.append(subprocess.Popen([*map(str, words)], env=environment, cwd=tmp_path, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        kill_group(process.pid)
        process.wait()


def test_compose_matches_its_schema_and_is_private(start):
    assert start("check-jsonschema", "--builtin-schema", "vendor.compose-spec", DEPLOY / "compose.yaml").wait(90) == 0
    for service in COMPOSE["services"].values():
        assert not {"ports", "network_mode"} & service.keys()
        assert all(COMPOSE["networks"][name]["internal"] for name in service["networks"])


def test_cronjob_and_network_policy_match_their_schemas(start):
    files = [DEPLOY / "kubernetes" / name for name in ("cronjob.yaml", "networkpolicy.yaml")]
    assert start("kubernetes-validate", "--strict", *files).wait(90) == 0


def closed(schema):
    """The API server drops unknown keys silently, so a typo would pass the CRD as it stands."""
    if "properties" in schema:
        properties = {name: closed(value) for name, value in schema["properties"].items()}
        return schema | {"properties": properties, "additionalProperties": False}
    return schema | {"items": closed(schema["items"])} if "items" in schema else schema


def test_daskjob_matches_the_operators_crd():
    (file,) = (file for file in distribution("dask-kubernetes").files if file.match("crds/daskjob.yaml"))
    (version,) = yaml.load(file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["spec"]["versions"]
    validator = jsonschema.Draft7Validator(closed(version["schema"]["openAPIV3Schema"]["properties"]["spec"]))
    assert DASKJOB["apiVersion"] == f"kubernetes.dask.org/{version['name']}"
    validator.validate(DASKJOB["spec"])
    assert not validator.is_valid(json.loads(json.dumps(DASKJOB["spec"]).replace("runAsNonRoot", "runAsNoRoot")))


def test_only_qfsum_pods_reach_qfsum_pods():
    policy = load("kubernetes/networkpolicy.yaml")["spec"]
    assert policy["ingress"] == [{"from": [{"podSelector": policy["podSelector"]}]}]
    for part in DASKJOB, CRON["template"]:
        assert policy["podSelector"]["matchLabels"].items() <= part["metadata"]["labels"].items()
    assert CLUSTER["scheduler"]["service"]["type"] == "ClusterIP"
    assert CLUSTER["scheduler"]["service"]["selector"]["dask.org/cluster-name"] == DASKJOB["metadata"]["name"]


def test_no_platform_retries_bad_input_or_failed_topics():
    rule = CRON["podFailurePolicy"]["rules"][0]
    assert (rule["action"], rule["onExitCodes"]["operator"], rule["onExitCodes"]["values"]) == ("FailJob", "In", [2, 3])
    assert directives(SERVICE, "Restart") == ["on-failure"]
    assert directives(SERVICE, "RestartPreventExitStatus") == ["2 3"]
    assert "restart" not in COMPOSE["services"]["job"]
    assert DASKJOB["spec"]["job"]["spec"]["restartPolicy"] == "Never"
    assert COMPOSE["services"]["job"]["command"][0] == command_of(DASKJOB["spec"]["job"])[0] == "qfsum-retry"


@pytest.mark.parametrize(("status", "runs"), [(0, 1), (1, 3), (2, 1), (3, 1), (127, 1), (137, 3)])
def test_the_wrapper_retries_only_faults(start, tmp_path, status, runs):
    process = start(DEPLOY / "retry.sh", "sh", "-c", f"echo >> runs; exit {status}", QFSUM_RETRY_SECONDS=0)
    assert process.wait(90) == status
    assert (tmp_path / "runs").read_text() == "\n" * runs


def test_the_wrapper_passes_on_a_stop_and_waits_for_it(start, tmp_path):
    script = "trap 'sleep 0.2; touch clean; exit 1' TERM; sleep 0.1; echo >> runs; while :; do sleep 0.05; done"
    process = start(DEPLOY / "retry.sh", "sh", "-c", script, QFSUM_RETRY_SECONDS=0)
    until((tmp_path / "runs").exists)
    process.terminate()
    assert process.wait(90) == 1
    assert (tmp_path / "clean").exists()
    assert (tmp_path / "runs").read_text() == "\n"


@pytest.mark.parametrize(
    "commands",
    [
        [COMPOSE["services"][name]["command"] for name in ("scheduler", "worker", "job")],
        [command_of(part) for part in (CLUSTER["scheduler"], CLUSTER["worker"], DASKJOB["spec"]["job"])],
    ],
    ids=["compose", "daskjob"],
)
def test_scheduler_worker_and_job_run(start, tmp_path, commands):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    swaps = {"0.0.0.0": "127.0.0.1", "8786": port, "$(DASK_WORKER_NAME)": "one", "qfsum-retry": DEPLOY / "retry.sh"}
    swaps |= dict.fromkeys(["tcp://scheduler:8786", "$(DASK_SCHEDULER_ADDRESS)"], f"tcp://127.0.0.1:{port}")
    swaps |= dict.fromkeys(["/data/input", "s3://my-bucket/input"], EXAMPLE)
    swaps |= dict.fromkeys(["/data/out", "s3://my-bucket/out"], tmp_path / "out")
    scheduler, worker, job = (swap(words, swaps) for words in commands)
    # Left to itself a worker listens on every interface, wherever its scheduler is.
    scheduler, worker, job = start(*scheduler), start(*worker, "--host", "127.0.0.1"), start(*job, QFSUM_ATTEMPTS=1)
    assert job.wait(120) == 0
    assert_summarized(tmp_path / "out")
    assert_on_loopback(scheduler.pid, worker.pid)


def test_the_cronjob_runs_on_the_images_cache_without_writing_to_it(start, tmp_path):
    cache = tmp_path / "cache"
    (build,) = (line for line in directives(DEPLOY / "Dockerfile", "RUN", " ") if "wordnet" in line)
    assert start("sh", "-c", build, QFSUM_CACHE=cache).wait(120) == 0

    # Times show a write even to root, whom permissions don't stop.
    def times():
        return {path: path.stat().st_mtime_ns for path in (cache, *cache.iterdir())}

    before = times()
    assert all(path.stat().st_mode & 0o004 for path in before)
    words = swap(command_of(CRON["template"]), {"s3://my-bucket/input": EXAMPLE, "s3://my-bucket": tmp_path})
    assert start(*words, QFSUM_CACHE=cache).wait(120) == 0
    assert_summarized(tmp_path / "out")
    assert times() == before
    shutil.rmtree(cache)


def test_the_image_is_not_root_and_its_context_holds_the_package():
    assert int(directives(DEPLOY / "Dockerfile", "USER", " ")[-1]) > 0
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    assert {*needed, project["project"]["readme"]} <= set(directives(ROOT / ".dockerignore", "!", ""))


def test_the_service_runs(start, tmp_path):
    (line,) = directives(SERVICE, "ExecStart")
    swaps = {"/opt/qfsum/bin": PROGRAMS, "${QFSUM_INPUT}": EXAMPLE, "${QFSUM_OUT}": tmp_path / "out"}
    assert set(re.findall(r"\$\{(\w+)", line)) <= {pair.split("=")[0] for pair in directives(SERVICE, "Environment")}
    assert start(*swap(shlex.split(line), swaps)).wait(120) == 0
    assert_summarized(tmp_path / "out")


def test_the_systemd_units_are_valid(tmp_path):
    units = [tmp_path / "qfsum.service", tmp_path / "qfsum.timer"]
    for unit in units:
        text = (SERVICE.parent / unit.name).read_text()
        assert all(re.fullmatch(r"|#.*|\[\w+\]|\w+=.+", line) for line in text.splitlines())
        unit.write_text(text.replace("/opt/qfsum/bin", str(PROGRAMS)))
    assert directives(units[1], "OnCalendar")
    if shutil.which("systemd-analyze"):
        result = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True, timeout=90)
        # An unknown key is only a warning.
        assert result.returncode == 0 and "qfsum." not in result.stderr, result.stderr


def test_a_slurm_job_has_a_single_threaded_worker_for_each_core(tmp_path):
    from dask_jobqueue.slurm import SLURMJob

    launcher = runpy.run_path(str(SLURM))
    options = launcher["parse"](["--cores", "4", "--queue", "short", "--shared", str(tmp_path), "--", "run"])
    script = SLURMJob("tls://127.0.0.1:1", name="one", **launcher["job_options"](options)).job_script()
    for part in "-p short", "--cpus-per-task=4", "--mem=5G", "--nthreads 1", "--nworkers 4", "address 127.0.0.1:0":
        assert part in script


SBATCH = """
import os, shutil, subprocess, sys
if os.environ["FAKE_SLURM"] == "refuse":
    sys.exit("invalid partition")
shutil.copy(sys.argv[1], "job.sh")
words = ["bash", "job.sh"] if os.environ["FAKE_SLURM"] == "run" else ["sleep", "300"]
job = subprocess.Popen(words, start_new_session=True, stdout=open("job.log", "w"), stderr=subprocess.STDOUT)
print(job.pid, file=open("submitted", "a"), flush=True)
print("Submitted batch job", job.pid)
"""
SCANCEL = """
import os, signal, sys
print(sys.argv[1], file=open("cancelled", "a"), flush=True)
os.killpg(int(sys.argv[1]), signal.SIGKILL)
"""


@pytest.fixture
def slurm(start, tmp_path):
    """Starts the launcher against a Slurm that will `run` its job locally, `queue` it for ever or `refuse` it."""
    for name, code in ("sbatch", SBATCH), ("scancel", SCANCEL):
        (tmp_path / name).write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-c", code])} "$@"\n')
        (tmp_path / name).chmod(0o755)
    for name in "submitted", "cancelled":
        (tmp_path / name).touch()
    loopback = next(name for name, found in psutil.net_if_addrs().items() if "127.0.0.1" in (a.address for a in found))
    options = "--jobs", 1, "--cores", 1, "--interface", loopback, "--shared", tmp_path
    yield lambda mode: start(sys.executable, SLURM, *options, "--", "run", EXAMPLE, "--out", "out", FAKE_SLURM=mode)
    submitted, cancelled = (set((tmp_path / name).read_text().split()) for name in ("submitted", "cancelled"))
    for job in submitted - cancelled:
        kill_group(int(job))
    assert submitted == cancelled
    assert not list(tmp_path.glob(".qfsum-tls-*"))


def test_the_slurm_launcher_runs_over_tls(slurm, tmp_path):
    launcher = slurm("run")
    log = tmp_path / "job.log"
    until(lambda: (tmp_path / "submitted").read_text() and "Listening to" in log.read_text())
    assert_on_loopback(launcher.pid, int((tmp_path / "submitted").read_text()))
    assert launcher.wait(120) == 0
    assert_summarized(tmp_path / "out")
    assert "tls://127.0.0.1:" in (tmp_path / "job.sh").read_text()


def test_the_slurm_scheduler_needs_the_certificate_and_a_stop_cleans_up(slurm, tmp_path):
    launcher = slurm("queue")
    until((tmp_path / "submitted").read_text)
    (folder,) = tmp_path.glob(".qfsum-tls-*")
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    assert_on_loopback(launcher.pid)
    port = int(re.search(r"tls://127.0.0.1:(\d+)", (tmp_path / "job.sh").read_text())[1])
    context = ssl.create_default_context(cafile=folder / "certificate.pem")
    context.check_hostname = False

    def greeting():
        with socket.create_connection(("127.0.0.1", port), 30) as plain, context.wrap_socket(plain) as secure:
            return secure.recv(1)

    with suppress(ssl.SSLError, ConnectionError):
        assert not greeting()
    context.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
    assert greeting()
    launcher.terminate()
    assert launcher.wait(90) == 1


def test_the_slurm_launcher_stops_when_sbatch_refuses(slurm, capfd):
    assert slurm("refuse").wait(40) == 1
    assert "invalid partition" in capfd.readouterr().err
