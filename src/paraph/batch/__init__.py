"""Score a CSV file of cases against the registry, on every core or on a cluster."""

from paraph.batch.run import Summary, run_batch

__all__ = ["Summary", "run_batch"]
