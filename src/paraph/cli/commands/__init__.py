"""Each module holds the command of its own name, and imports heavy modules only when that runs."""
