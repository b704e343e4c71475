"""Tell a copy or a tracing from a fresh signature, by the geometry of the strokes alone."""

from paraph.decision.copies.drawing import overlay
from paraph.decision.copies.search import CERTAIN, LIKELY, Copy, find_copy

__all__ = ["CERTAIN", "LIKELY", "Copy", "find_copy", "overlay"]
