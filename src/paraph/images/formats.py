"""The file formats that Paraph reads. A file's first bytes tell its format; its name never does."""

import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from PIL import Image

from paraph.errors import UnusableImage
from paraph.images.limits import too_many_pixels
from paraph.images.page import Page

HEAD_BYTES = 1024


class Reader(Protocol):
    """An open file. Its methods answer damage with any kind of error."""

    @property
    def page_count(self) -> int: ...

    def read(self, number: int, long_side: int | None) -> Page: ...


@dataclass(frozen=True)
class Format:
    """`reader` is imported by name, so that a run loads only the decoders that it needs.

    A format is `bounded` if its reader's time has a bound in the file's size and pixels.
    """

    name: str
    suffixes: str
    head: bytes
    reader: str
    bounded: bool = False

    def open(self, data: bytes) -> Reader:
        return pkgutil.resolve_name(f"paraph.images.{self.reader}")(data)


FORMATS = (
    Format("PNG", ".png", rb"\x89PNG", "png:PngFile", bounded=True),
    Format("JPEG", ".jpg .jpeg .jpe .jfif", rb"\xff\xd8\xff", "jpeg:JpegFile", bounded=True),
    Format("TIFF", ".tif .tiff", rb"II[*+]\x00|MM\x00[*+]", "tiff:TiffFile", bounded=True),
    Format("BMP", ".bmp", rb"BM", "raster:PillowFile"),
    Format("GIF", ".gif", rb"GIF8[79]a", "raster:PillowFile"),
    Format("WebP", ".webp", rb"RIFF....WEBP", "raster:PillowFile"),
    Format("JPEG 2000", ".jp2 .j2k .j2c .jpf .jpx", rb"\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51", "raster:PillowFile"),
    Format("AVIF", ".avif", rb"....ftyp(m[is]f1(....){1,6})?avi[fs]", "raster:PillowFile"),
    Format("HEIC", ".heic .heif", rb"....ftyp(he[iv][cxms]|m[is]f1)", "raster:open_heic"),
    Format("PDF", ".pdf", rb".*%PDF-", "pdf:PdfFile"),
)
SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes.split())


def find_format(data: bytes) -> Format | None:
    head = data[:HEAD_BYTES]
    return next((each for each in FORMATS if re.match(each.head, head, re.DOTALL)), None)


def format_of(data: bytes) -> Format:
    if not data:
        raise UnusableImage("empty_file", "The file is empty. Save or send it again.")
    if found := find_format(data):
        return found
    names = ", ".join(each.name for each in FORMATS)
    raise UnusableImage("unknown_format", f"The file is not an image that Paraph reads. Save it as one of {names}.")


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """Turn whatever a decoder raises into a refusal."""
    try:
        yield
    except UnusableImage:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise too_many_pixels() from error
    except Exception as error:
        raise unreadable(kind) from error


def unreadable(kind: str) -> UnusableImage:
    return UnusableImage("unreadable", f"The {kind} data is damaged or incomplete. Scan, save or send it again.")
