"""Bytes to pixels: formats, pages and limits."""

from paraph.images.document import Document, ImageSource, Page, open_document

__all__ = ["Document", "ImageSource", "Page", "open_document"]
