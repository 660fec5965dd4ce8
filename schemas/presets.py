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

PRESETS: dict[str, dict[str, Any]] = {"default": {}, "paper": _PAPER}
