"""Generated signers, for demos, examples and tests. They stand for no real person and prove no accuracy."""

from paraph.synthesis.corpus import write_corpus
from paraph.synthesis.hand import Hand

__all__ = ["Hand", "write_corpus"]
