"""Open anything that holds pictures as a sequence of pages."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from paraph.errors import ParaphError, UnusableImage
from paraph.images.arrays import pixels_of
from paraph.images.formats import HEAD_BYTES, PDF, format_of
from paraph.images.limits import check_bytes, too_many_pixels
from paraph.images.page import Page, page_of
from paraph.images.raster import RasterFile, page_of_image

ImageSource = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | np.ndarray
CHUNK_BYTES = 1 << 20
SPOOL_BYTES = 32 << 20


class Document:
    """Pages, decoded one at a time. Each thread opens its own."""

    def __init__(self, kind: str, page_count: int, read: Callable[[int, int | None], Page]) -> None:
        self._kind, self.page_count, self._read = kind, page_count, read

    def page(self, number: int, *, long_side: int | None = None) -> Page:
        """Decode one page; they count from 1. With `long_side`, a grey preview that small will do, if it is quicker."""
        if number < 1:
            raise ParaphError(f"There is no page {number}: pages count from 1.")
        if number > self.page_count:
            raise UnusableImage(
                "no_such_page", f"There is no page {number}: the document ends at page {self.page_count}."
            )
        with _decoding(self._kind):
            return self._read(number, long_side)


@contextmanager
def open_document(source: ImageSource) -> Iterator[Document]:
    """Raise `OSError` for a path that cannot be opened, and `UnusableImage` for any content that cannot be read."""
    if isinstance(source, np.ndarray):
        yield Document("array", 1, lambda *_: page_of(pixels_of(source)))
    elif isinstance(source, Image.Image):
        yield Document("Pillow", 1, lambda *_: page_of_image(source))
    else:
        with _seekable(source) as file, ExitStack() as stack:
            yield _open_file(file, stack)


def _open_file(file: IO[bytes], stack: ExitStack) -> Document:
    check_bytes(file.seek(0, os.SEEK_END))
    file.seek(0)
    kind = format_of(file.read(HEAD_BYTES))
    file.seek(0)
    with _decoding(kind.name):
        if kind is not PDF:
            raster = RasterFile(file, kind)
            return Document(kind.name, raster.page_count, raster.read)
        from paraph.images.pdf import PdfFile  # slow to import

        pdf = stack.enter_context(closing(PdfFile(file)))
        return Document(kind.name, pdf.page_count, pdf.read)


@contextmanager
def _seekable(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Iterator[IO[bytes]]:
    if isinstance(source, bytes | bytearray | memoryview):
        yield io.BytesIO(source)
    elif isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file, nullcontext(file) if file.seekable() else _copied(file) as seekable:
            yield seekable
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        with _copied(source) as copy:
            yield copy
    else:
        raise TypeError(
            f"An image is a path, bytes, a binary file, a Pillow image or a NumPy array, not {type(source).__name__}."
        )


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """All of a stream, from its start. It is spooled, so that an endless one is refused without filling the memory."""
    if hasattr(stream, "seekable") and stream.seekable():
        stream.seek(0)
    with tempfile.SpooledTemporaryFile(SPOOL_BYTES) as copy:
        while chunk := stream.read(CHUNK_BYTES):
            check_bytes(copy.tell() + len(chunk))
            copy.write(chunk)
        in_memory = copy.tell() <= SPOOL_BYTES
        copy.seek(0)
        # The TIFF decoder asks for a file descriptor, which would move even a small spool to the disk.
        yield io.BytesIO(copy.read()) if in_memory else copy


@contextmanager
def _decoding(kind: str) -> Iterator[None]:
    try:
        yield
    except UnusableImage:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_many_pixels() from error
    except Exception as error:  # decoders answer damaged files with every kind of error
        raise UnusableImage(
            "unreadable", f"The {kind} data is damaged or incomplete. Scan, save or send it again."
        ) from error
