"""Generated documents, with the exact ink of everything written on them: for training, tests and the demo."""

from paraph.synthesis.documents.samples import cheque, document

__all__ = ["cheque", "document"]
