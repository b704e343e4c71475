"""Bytes to pixels: formats, pages and limits."""

from paraph.images.document import Document, open_document
from paraph.images.formats import SUFFIXES
from paraph.images.limits import MAX_BYTES
from paraph.images.page import Page
from paraph.images.sources import ImageSource, file_bytes, path_of

__all__ = ["MAX_BYTES", "SUFFIXES", "Document", "ImageSource", "Page", "file_bytes", "open_document", "path_of"]
