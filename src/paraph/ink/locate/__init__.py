"""Find signatures on whole pages."""

from paraph.ink.locate.box import Box
from paraph.ink.locate.search import locate

__all__ = ["Box", "locate"]
