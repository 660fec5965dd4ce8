"""Filling in the template."""

import base64
import hashlib
import math
from importlib.resources import files
from typing import Any

import jinja2

from qfsum.jobs.report.rows import clip
from qfsum.jobs.report.sweep_plots import show_value


def render(**values: Any) -> str:
    template, style, script = (
        (files("qfsum.jobs.report") / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": _number, "value": show_value, "clip": clip}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(template).render(policy=policy, style=style, script=script, **values)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _number(value: float | None, spec: str = ",") -> str:
    return "–" if value is None or math.isnan(value) else format(value, spec)
