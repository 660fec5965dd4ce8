"""Named settings. Each lists only where it differs from the declared defaults."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {},
}
