"""The fitted part of the default method: its weights, and how they are fitted."""
