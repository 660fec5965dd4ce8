"""Named settings. Each lists only where it differs from the declared defaults."""

from typing import Any

_PAPER = {
    "focus.enabled": False,
    "expansion.wordnet_words": 0,
    "similarity.overlap": 0.1,
    "ranking.tolerance": 1e-6,
    "selection.method": "penalty",
    "ordering.method": "ho",
}

# The first paper's baselines.
_PLAIN = _PAPER | {f"expansion.{source}": 0 for source in ("wordnet", "mean", "variance", "textrank")}
_UNRANKED = _PLAIN | {"selection.penalty": 0, "selection.min_terms": 0, "ordering.method": "rank"}

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": _PAPER,
    "random": _UNRANKED | {"ranking.method": "random"},
    "lead": _UNRANKED | {"ranking.method": "lead"},
    "textrank": _PLAIN | {"ranking.method": "textrank"},
    "qe-textrank": _PLAIN | {"ranking.method": "textrank", "expansion.textrank": 0.4},
}
