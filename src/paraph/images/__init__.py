"""Bytes to pixels: formats, pages and limits."""

from paraph.images.document import Document, ImageSource, open_document
from paraph.images.formats import SUFFIXES
from paraph.images.limits import MOST_BYTES
from paraph.images.page import Page

__all__ = ["MOST_BYTES", "SUFFIXES", "Document", "ImageSource", "Page", "open_document"]
