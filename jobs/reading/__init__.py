"""Find the input tables, and read them in pieces under standard column names and types."""
