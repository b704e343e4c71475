"""Each module but `harness` offers `run(scratch)`, which prints one row for each measurement."""
