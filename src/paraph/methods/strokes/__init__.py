"""The default method: learned local matching fused with line quality, against the signer's own spread."""

from paraph.methods.strokes.method import load

__all__ = ["load"]
