import subprocess
import sys

from distributed import Client

import qfsum

from support import EXAMPLE, command, contents


def test_a_real_scheduler_gives_the_same_rows_and_late_workers_get_the_artifact(tmp_path, cluster, undisturbed):
    cluster.add_worker(QFSUM_CACHE=tmp_path / "first")
    cluster.add_worker(QFSUM_CACHE=tmp_path / "first")
    done = command("run", EXAMPLE, "--out", tmp_path / "a", "--words", 100, "--scheduler", cluster.address)
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path / "a") == undisturbed

    # The only worker of the second run joins after the broadcast, and shares no cache with anyone.
    with Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2)
        client.retire_workers(list(client.nthreads()))
        cluster.add_worker(QFSUM_CACHE=tmp_path / "late")
        qfsum.run(EXAMPLE, tmp_path / "b", client, words=100)
    assert contents(tmp_path / "b") == undisturbed
    assert len(list((tmp_path / "late").glob("*.arrow"))) == 1


def test_a_script_with_no_main_guard_can_start_a_local_cluster(tmp_path, undisturbed):
    script = tmp_path / "script.py"
    script.write_text(f"import qfsum\nprint(qfsum.run({str(EXAMPLE)!r}, 'out', words=100, workers=2).computed)")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("5\n", "")
    assert contents(tmp_path / "out") == undisturbed
