"""From a grid file to the configurations that it stands for."""

import itertools
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import Any

import msgspec

from qfsum.jobs.options import Configuration
from qfsum.jobs.plan import settings_hash
from qfsum.jobs.scoring import metrics_of
from qfsum.jobs.sweep.ties import evaluate_tie
from qfsum.schemas.config import find_key, flatten, override, read_toml
from qfsum.schemas.errors import InputError
from qfsum.schemas.settings import Settings
from qfsum.schemas.unused import unused_keys
from qfsum.summarizer.model.weights import read_weights

MAX_CONFIGURATIONS = 20_000
Values = dict[str, Any]


class _Random(msgspec.Struct, forbid_unknown_fields=True):
    samples: int
    ranges: Values
    seed: int = 0


class _File(msgspec.Struct, forbid_unknown_fields=True):
    preset: str | None = None
    metric: str | None = None
    baseline: str | Values | None = None
    settings: Values = {}
    configurations: list[Values] = []
    grid: Values = {}
    random: _Random | None = None
    tie: Values = {}


@dataclass(frozen=True, slots=True)
class Grid:
    """`baseline` is the number of a configuration, and `metric` the one to rank by."""

    configurations: list[Configuration]
    names: list[str]
    varied: list[str]
    baseline: int
    metric: str


def read_grid(
    source: str | PathLike[str] | Mapping[str, Any], preset: str | None, resolve: Callable[[str | None], Settings]
) -> Grid:
    """Each named configuration, with each point of the grid, with each random sample.

    `resolve` gives a preset's settings with the call's own overrides.
    """
    try:
        file = msgspec.convert(dict(source) if isinstance(source, Mapping) else read_toml(source), _File)
    except msgspec.ValidationError as error:
        raise InputError(f"the grid: {error}; it may have {', '.join(_File.__struct_fields__)}") from None
    axes: list[list[Values]] = [
        file.configurations or [{}],
        *_grid_axes(file.grid),
        _samples(file.random) if file.random else [{}],
    ]
    if not (file.configurations or file.grid or file.random):
        raise InputError("the grid has nothing to sweep; give it [grid], [random] or [[configurations]]")
    if (count := math.prod(map(len, axes))) > MAX_CONFIGURATIONS:
        raise InputError(
            f"the grid has {count:,} configurations, and the limit is {MAX_CONFIGURATIONS:,}; try [random]"
        )

    base = cache(lambda name: override(resolve(name), file.settings))
    names: dict[Settings, list[str]] = {}
    used: set[str] = set()
    ignored: dict[str, str] = {}
    for point in itertools.product(*axes):
        values = {key: value for part in point for key, value in flatten(part).items()}
        labels = [f"{key}={value}" for part in point["name" in point[0] :] for key, value in flatten(part).items()]
        name = " ".join([str(values.pop("name")), *labels] if "name" in values else labels)
        settings = _apply(base(str(values.pop("preset", "")) or preset or file.preset), values, flatten(file.tie))
        names.setdefault(settings, []).append(name)
        unused = unused_keys(settings)
        used |= {*values, *flatten(file.tie)} - unused.keys()
        ignored |= {key: unused[key] for key in (*values, *flatten(file.tie)) if key in unused}
    for key in sorted(ignored.keys() - used):
        raise InputError(f"sweeping {key} would change nothing, because {ignored[key]}")
    return _finish(file, names, base(preset or file.preset))


def _apply(settings: Settings, values: Values, ties: Values) -> Settings:
    if ties:
        known = flatten(settings) | {key: find_key(key).parse(value) for key, value in values.items()}
        for key, formula in ties.items():
            if key in values:
                raise InputError(f"{key} is both swept and tied")
            known[key] = evaluate_tie(key, formula, known)
        values = known
    return override(settings, values)


def _finish(file: _File, names: Mapping[Settings, Sequence[str]], base: Settings) -> Grid:
    flat = list(map(flatten, names))
    varied = [key for key in flat[0] if any(values[key] != flat[0][key] for values in flat)]
    if fixed := [key for key in varied if key.startswith(("evaluation.", "search."))]:
        raise InputError(f"{fixed[0]} must be the same for all configurations, which share their documents and scoring")
    metrics = metrics_of(next(iter(names)).evaluation)
    metric = file.metric or next((name for name in ("Kendall-tau", "ROUGE-2") if name in metrics), None)
    if not (chosen := [name for name in metrics if name.lower() == str(metric).lower()]):
        raise InputError(f"the metric to rank by is {metric}, but the evaluation settings give only {list(metrics)}")

    if file.baseline is None:
        baseline = list(names).index(base) if base in names else 0
    else:
        wanted = {} if isinstance(file.baseline, str) else flatten(file.baseline)
        wanted = {key: find_key(key).parse(value) for key, value in wanted.items()}
        found = [
            number
            for number, own in enumerate(names.values())
            if (wanted.items() <= flat[number].items() if wanted else file.baseline in own)
        ]
        if len(found) != 1:
            raise InputError(f"the baseline {file.baseline!r} matches {len(found)} configurations, not one")
        baseline = found[0]
    weights = cache(read_weights)
    configurations = [Configuration(each, weights(each.weights), settings_hash(each)) for each in names]
    return Grid(configurations, [" = ".join(dict.fromkeys(own)) for own in names.values()], varied, baseline, chosen[0])


def _grid_axes(grid: Values) -> list[list[Values]]:
    axes = []
    for key, values in flatten(grid).items():
        if isinstance(values, str) or not hasattr(values, "__len__") or not len(values):
            raise InputError(f"[grid] {key} must be a list of values, not {values!r}")
        axes.append([{key: value} for value in itertools.islice(values, MAX_CONFIGURATIONS + 1)])
    return axes


def _samples(section: _Random) -> list[Values]:
    """Each key has its own random stream, so more samples or more keys leave the earlier draws as they were."""
    if not 1 <= section.samples <= MAX_CONFIGURATIONS:
        raise InputError(f"[random] samples must be from 1 to {MAX_CONFIGURATIONS:,}")
    ranges: dict[str, Values] = {}
    for path, value in flatten(section.ranges).items():
        key, _, field = path.rpartition(".")
        if field not in ("low", "high", "log", "choices"):
            raise InputError(f"[random.ranges] {path} must be {{low = ..., high = ...}} or {{choices = [...]}}")
        ranges.setdefault(key, {})[field] = value
    streams = {key: random.Random(f"{section.seed} {key}") for key in ranges}
    return [{key: _draw(key, ranges[key], streams[key]) for key in ranges} for _ in range(section.samples)]


def _draw(name: str, bounds: Values, stream: random.Random) -> Any:
    if isinstance(choices := bounds.get("choices"), list) and choices:
        return stream.choice(choices)
    key = find_key(name)
    low, high = (key.parse(bounds.get(end)) for end in ("low", "high"))
    if type(low) not in (int, float) or low > high or (bounds.get("log") and low <= 0):
        raise InputError(f"[random.ranges] {name} needs numbers with low ≤ high, and with log, low above 0")
    top = high + isinstance(low, int)
    value = math.exp(stream.uniform(math.log(low), math.log(top))) if bounds.get("log") else stream.uniform(low, top)
    return min(max(int(value) if isinstance(low, int) else float(f"{value:.4g}"), low), high)
