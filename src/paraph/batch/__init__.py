"""Decide the items of a file against the registry, on every core or on a cluster."""

from paraph.batch.items import Item, Source
from paraph.batch.results import Summary
from paraph.batch.run import run_batch

__all__ = ["Item", "Source", "Summary", "run_batch"]
