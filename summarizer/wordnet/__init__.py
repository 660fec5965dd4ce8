"""Word distances from WordNet: `taxonomy` → `build` → `artifact` → `cache` → `lookup`."""
