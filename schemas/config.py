"""Settings from presets, TOML files and `KEY=VALUE` pairs, all through dotted keys."""

import difflib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from qfsum.schemas.errors import InputError
from qfsum.schemas.presets import PRESETS
from qfsum.schemas.settings import Section, Settings


@dataclass(frozen=True, slots=True)
class Key:
    """One setting under its dotted name."""

    name: str
    annotation: Any

    @property
    def schema(self) -> dict[str, Any]:
        """Its JSON Schema: `description`, `title` (the papers' symbol) and the range."""
        return msgspec.json.schema(self.annotation)

    @property
    def allowed(self) -> str:
        """Its values, in words."""
        schema = self.schema
        if "enum" in schema:
            return "one of " + ", ".join(schema["enum"])
        kinds = {"number": "a number", "integer": "a whole number", "boolean": "true or false"}
        signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
        bounds = " and ".join(f"{sign} {schema[bound]}" for bound, sign in signs.items() if bound in schema)
        return f"{kinds.get(schema['type'], 'text')} {bounds}".strip()

    def parse(self, value: Any) -> Any:
        plain = value.item() if hasattr(value, "item") else value  # NumPy's scalars
        if isinstance(plain, PathLike):
            plain = str(plain)
        elif isinstance(plain, str) and self.schema.get("type") != "string":
            plain = plain.strip().lower()
            plain = "0" + plain if plain.startswith(".") else plain
        try:
            return msgspec.convert(plain, self.annotation, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"{self.name} must be {self.allowed}, not {value!r}") from None


@cache
def keys(section: type[Section] = Settings, prefix: str = "") -> dict[str, Key]:
    found: dict[str, Key] = {}
    for name, annotation in get_type_hints(section, include_extras=True).items():
        if isinstance(annotation, type) and issubclass(annotation, Section):
            found |= keys(annotation, f"{prefix}{name}.")
        else:
            found[prefix + name] = Key(prefix + name, annotation)
    return found


def find_key(name: str) -> Key:
    if name not in keys():
        close = difflib.get_close_matches(name, keys(), n=1)
        hint = f"did you mean {close[0]}?" if close else "`qfsum settings` lists them"
        raise InputError(f"unknown setting {name!r}; {hint}")
    return keys()[name]


def flatten(values: Mapping[str, Any] | Settings, prefix: str = "") -> dict[str, Any]:
    """{"ranking": {"alpha": 0.5}} becomes {"ranking.alpha": 0.5}."""
    flat: dict[str, Any] = {}
    for name, value in (values if isinstance(values, Mapping) else msgspec.to_builtins(values)).items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {prefix + name: value}
    return flat


def override(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """Return `settings` with `values`, dotted or nested, checked and applied."""
    tree = msgspec.to_builtins(settings)
    for name, value in flatten(values).items():
        parsed = find_key(name).parse(value)
        section, _, field = name.rpartition(".")
        (tree[section] if section else tree)[field] = parsed
    changed = msgspec.convert(tree, Settings)
    if not any(msgspec.structs.astuple(changed.similarity)):
        raise InputError("similarity.cosine, .overlap and .proximity are all 0; one must be above 0")
    return changed


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


@cache
def preset_settings(name: str) -> Settings:
    if name not in PRESETS:
        raise InputError(f"unknown preset {name!r}; choose one of {', '.join(PRESETS)}")
    return override(Settings(), PRESETS[name])


def resolve(
    preset: str | None = None,
    config: str | PathLike[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    words: int | None = None,
) -> Settings:
    """Layer the sources; a later one wins. A file may name its own `preset`."""
    values = flatten(read_toml(config)) if config else {}
    file_preset = str(values.pop("preset", "default"))
    values |= flatten(settings or {})
    if words is not None:
        values["words"] = words
    base = preset_settings(preset or file_preset)
    return override(base, values) if values else base


def to_toml(settings: Settings) -> str:
    """Every setting under a comment that explains it, as a file that `resolve` reads back."""
    return "\n".join(
        f"# {keys()[name].schema['description']} ({keys()[name].allowed})\n"
        f"{name} = {msgspec.json.encode(value).decode()}\n"
        for name, value in flatten(settings).items()
    )
