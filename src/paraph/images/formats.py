"""The file formats that Paraph reads. A file's first bytes tell its format; its name never does."""

import re
from dataclasses import dataclass

from paraph.errors import UnusableImage

HEAD_BYTES = 1024


@dataclass(frozen=True)
class Format:
    """`reader` names the Pillow class, so that a run imports only the decoders that it needs."""

    name: str
    suffixes: str
    head: bytes
    reader: str = ""


PDF = Format("PDF", ".pdf", rb".*%PDF-")
FORMATS = (
    Format("PNG", ".png", rb"\x89PNG", "PIL.PngImagePlugin:PngImageFile"),
    Format("JPEG", ".jpg .jpeg .jpe .jfif", rb"\xff\xd8\xff", "PIL.JpegImagePlugin:JpegImageFile"),
    Format("TIFF", ".tif .tiff", rb"II[*+]\x00|MM\x00[*+]", "PIL.TiffImagePlugin:TiffImageFile"),
    Format("BMP", ".bmp", rb"BM", "PIL.BmpImagePlugin:BmpImageFile"),
    Format("GIF", ".gif", rb"GIF8[79]a", "PIL.GifImagePlugin:GifImageFile"),
    Format("WebP", ".webp", rb"RIFF....WEBP", "PIL.WebPImagePlugin:WebPImageFile"),
    Format("HEIC", ".heic .heif", rb"....ftyp(he[iv][cxms]|m[is]f1)", "pillow_heif:HeifImageFile"),
    PDF,
)
SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes.split())


def format_of(head: bytes) -> Format:
    if not head:
        raise UnusableImage("empty_file", "The file is empty. Save or send it again.")
    for each in FORMATS:
        if re.match(each.head, head, re.DOTALL):
            return each
    names = ", ".join(each.name for each in FORMATS)
    raise UnusableImage("unknown_format", f"The file is not an image that Paraph reads. Save it as one of {names}.")
