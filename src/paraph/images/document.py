"""Open anything that holds pictures as a sequence of pages."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image

from paraph.errors import ParaphError, UnusableImage
from paraph.images.arrays import pixels_of
from paraph.images.formats import decoding, format_of
from paraph.images.isolation import isolated_reader
from paraph.images.limits import DOCUMENT_SECONDS, MAX_BYTES_IN_PROCESS, SECONDS_PER_PAGE, too_slow
from paraph.images.page import Page, page_of
from paraph.images.raster import page_of_image
from paraph.images.sources import ImageSource, file_bytes


class Document:
    """Pages, decoded one at a time. Each thread opens its own."""

    def __init__(self, kind: str, page_count: int, read: Callable[[int, int | None], Page]) -> None:
        self._kind, self.page_count, self._read = kind, page_count, read
        self._opened_at = time.monotonic()
        self._pages_read: set[int] = set()

    def page(self, number: int, *, long_side: int | None = None) -> Page:
        """Decode one page; they count from 1. With `long_side`, a grey preview that small will do, if it is quicker."""
        if number < 1:
            raise ParaphError(f"There is no page {number}: pages count from 1.")
        if number > self.page_count:
            raise UnusableImage(
                "no_such_page", f"There is no page {number}: the document ends at page {self.page_count}."
            )
        # The caller's work on the earlier pages counts too, since it grows with what they hold.
        if time.monotonic() - self._opened_at > DOCUMENT_SECONDS + SECONDS_PER_PAGE * len(self._pages_read):
            raise too_slow()
        self._pages_read.add(number)
        with decoding(self._kind):
            return self._read(number, long_side)


@contextmanager
def open_document(source: ImageSource) -> Iterator[Document]:
    """Raise `OSError` for a path that cannot be opened, and `UnusableImage` for any content that cannot be read."""
    if isinstance(source, np.ndarray):
        yield Document("array", 1, lambda *_: page_of(pixels_of(source)))
        return
    if isinstance(source, Image.Image):
        yield Document("Pillow", 1, lambda *_: page_of_image(source))
        return
    data = file_bytes(source) or b""
    kind = format_of(data)
    if kind.bounded and len(data) <= MAX_BYTES_IN_PROCESS:
        with decoding(kind.name):
            reader = kind.open(data)
        yield Document(kind.name, reader.page_count, reader.read)
    else:
        with isolated_reader(kind, data) as reader:
            yield Document(kind.name, reader.page_count, reader.read)
