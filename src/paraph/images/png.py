"""PNG files. Pillow fails on a faulty comment, yet passes over a faulty checksum of the pixels: here it is reversed."""

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np
from PIL.PngImagePlugin import PngImageFile

from paraph.images.limits import admit_image, check_pixels
from paraph.images.page import Page
from paraph.images.raster import exif_tags, orientation_in, upright_page

SIGNATURE = b"\x89PNG\r\n\x1a\n"
END = b"\0\0\0\0IEND\xaeB`\x82"
PIXEL_CHUNKS = b"IHDR", b"PLTE", b"tRNS", b"IDAT"
CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type


class PngFile:
    page_count = 1

    def __init__(self, data: bytes) -> None:
        self._pixel_chunks: list[memoryview] = []
        self._exif, self._resolution = b"", None
        for name, chunk in _chunks(data):
            is_sound = zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])
            if name in PIXEL_CHUNKS:
                if not is_sound:
                    raise ValueError(f"The checksum of {name!r} is wrong.")
                self._pixel_chunks.append(chunk)
            elif is_sound and name == b"eXIf":
                self._exif = bytes(chunk[8:-4])
            elif is_sound and name == b"pHYs" and chunk[16:-4] == b"\1":  # in pixels a metre
                self._resolution = [0.0254 * count for count in struct.unpack_from(">II", chunk, 8)]
        self._image = PngImageFile(io.BytesIO(b"".join([SIGNATURE, *self._pixel_chunks, END])))
        check_pixels(*self._image.size)

    def read(self, number: int, long_side: int | None) -> Page:
        image = self._image
        admit_image(*image.size)
        last_rows = np.asarray(image.crop((0, max(0, image.height - 2), image.width, image.height)))
        if not all(row.any() for row in last_rows):  # Pillow leaves rows that the file lacks at zero
            self._check_length()
        return upright_page(image, orientation_in(exif_tags(self._exif)) if self._exif else 1, self._resolution)

    def _check_length(self) -> None:
        width, height, depth, colour_type = struct.unpack_from(">IIBB", self._pixel_chunks[0], 8)
        needed = height * (1 + (width * depth * CHANNELS[colour_type] + 7) // 8)
        packed = b"".join(chunk[8:-4] for chunk in self._pixel_chunks if chunk[4:8] == b"IDAT")
        if len(zlib.decompressobj().decompress(packed, needed)) < needed:
            raise ValueError("Rows are missing.")


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Each with its length, name and checksum."""
    view, start = memoryview(data), len(SIGNATURE)
    while start + 12 <= len(data) and (name := data[start + 4 : start + 8]) != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        yield name, view[start:end]
        start = end
