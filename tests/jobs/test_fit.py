import json

import pytest

import qfsum

from support import EXAMPLE, command, contents


def test_fitted_weights_can_be_passed_to_a_run(tmp_path, undisturbed):
    weights = tmp_path / "weights.json"
    done = command("fit", EXAMPLE, "--out", weights)
    assert done.returncode == 0, done.stderr
    assert "ansel" not in weights.read_text().lower()
    fitted = qfsum.run(EXAMPLE, tmp_path / "out", words=100, settings={"weights": weights})
    assert fitted.statuses == {"ok": 5}
    assert contents(tmp_path / "out")["sentences"] != undisturbed["sentences"]

    for name, settings, seen in ("own", {"weights": weights}, 5), ("shipped", {}, 0):
        swept = qfsum.sweep(EXAMPLE, {"grid": {"words": [50, 60]}}, tmp_path / name, settings=settings, workers=1)
        assert swept.sweep.fitted_topics == seen

    # The file's content counts, not its name.
    tree = json.loads(weights.read_text())
    tree["words"]["constant"] += 1
    weights.write_text(json.dumps(tree))
    assert qfsum.run(EXAMPLE, tmp_path / "out", words=100, settings={"weights": weights}).computed == 5


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"format_version": 2}', "not json"])
def test_a_file_that_holds_no_weights_is_refused(tmp_path, content):
    (tmp_path / "weights.json").write_text(content)
    with pytest.raises(qfsum.InputError, match="not a weights file"):
        qfsum.summarize("flood", ["The river flooded."], settings={"weights": tmp_path / "weights.json"})
