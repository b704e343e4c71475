"""Open anything that holds pictures as a sequence of pages."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paraph.errors import UnusableImage

ImageSource = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | np.ndarray


@dataclass(frozen=True, eq=False)
class Page:
    """One upright, opaque page with square pixels and dark ink on light paper.

    `grey` is (height, width). `colour` is (height, width, 3) RGB, or None for a page without colour.
    A huge page may be decoded at reduced size: one of these pixels is `scale` of the page's own.
    """

    grey: NDArray[np.uint8]
    colour: NDArray[np.uint8] | None = None
    number: int = 1
    scale: float = 1.0


class Document:
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self.page_count = 1

    def page(self, number: int) -> Page:
        """Decode one page; they count from 1."""
        return Page(np.asarray(self._image.convert("L")))


@contextmanager
def open_document(source: ImageSource) -> Iterator[Document]:
    if isinstance(source, str | os.PathLike):
        source = Path(source).read_bytes()
    if isinstance(source, np.ndarray):
        source = Image.fromarray(source)
    if not isinstance(source, Image.Image):
        try:
            source = Image.open(io.BytesIO(source) if isinstance(source, bytes) else source)
            source.load()
        except OSError as error:
            raise UnusableImage("unreadable", "The file is not a readable image.") from error
    yield Document(source)
