import numpy as np
import pytest

from qfsum import InputError
from qfsum.schemas.config import flatten, keys, resolve, to_toml
from qfsum.schemas.presets import PRESETS


def test_later_sources_win(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text('preset = "paper"\nwords = 50\n[ranking]\nalpha = 0.5\ndamping = 0.3\n')
    settings = resolve(config=file, settings={"ranking.alpha": "0.7"}, words=60)
    assert (settings.words, settings.ranking.alpha, settings.ranking.damping) == (60, 0.7, 0.3)
    assert settings.ordering.method == "ho"


@pytest.mark.parametrize("preset", PRESETS)
def test_printed_settings_read_back(preset, tmp_path):
    (tmp_path / "all.toml").write_text(to_toml(resolve(preset)), encoding="utf-8")
    assert resolve(config=tmp_path / "all.toml") == resolve(preset)


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("ranking.alpha", ".5", 0.5),
        ("ranking.alpha", np.float64(0.25), 0.25),
        ("selection.penalty", 3, 3.0),
        ("ordering.method", "MO", "mo"),
        ("evaluation.cut", "False", False),
    ],
)
def test_values_as_people_type_them(key, value, expected):
    assert flatten(resolve(settings={key: value}))[key] == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"ranking.alpha": 1}, "ranking.alpha must be a number ≥ 0 and < 1"),
        ({"ranking.alpha": "nan"}, "ranking.alpha must be"),
        ({"selection.penalty": "inf"}, "selection.penalty must be"),
        ({"words": 0}, "words must be a whole number"),
        ({"words": 2.5}, "words must be a whole number"),
        ({"ordering.method": "best"}, "one of"),
        ({"ranking.alfa": 0.5}, "did you mean ranking.alpha"),
        ({"similarity": {"cosine": 0, "overlap": 0, "proximity": 0}}, "all 0"),
    ],
)
def test_bad_settings_name_the_cause(values, message):
    with pytest.raises(InputError, match=message):
        resolve(settings=values)


def test_every_setting_has_a_meaning():
    assert all(key.schema["description"] for key in keys().values())
