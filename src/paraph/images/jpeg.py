"""JPEG files. The metadata is set aside, and the pixels are decoded strictly: Pillow would paint over damage."""

import io
import re
import struct

import numpy as np
import simplejpeg
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from paraph.images.limits import HALVED_FROM, MAX_JPEG_SCANS, admit_image, check_pixels, too_slow
from paraph.images.page import Page, Pixels, page_of
from paraph.images.raster import exif_tags, is_plain, orientation_in, resolution_in, upright_page

START, END = b"\xff\xd8", b"\xff\xd9"
SCAN, JFIF, EXIF, ADOBE = 0xDA, 0xE0, 0xE1, 0xEE
SEQUENTIAL_FRAMES, OTHER_FRAMES = (0xC0, 0xC1, 0xC9), (0xC2, 0xC3, 0xCA)
TABLES = 0xC4, 0xCC, 0xDB, 0xDD
PLAIN_JFIF = b"\xff\xe0\0\x10JFIF\0\1\1\0\0\1\0\1\0\0"
COEFFICIENTS = 64
READ_AHEAD = 8  # bytes that libjpeg may take from a scan without needing them
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_SURPLUS = re.compile(r"(\d+) extraneous bytes before marker 0xd9")


class JpegFile:
    page_count = 1

    def __init__(self, data: bytes) -> None:
        self._parts, self._exif = [START], b""
        self._density: tuple[int, int] | None = None
        self._width = self._height = self._components = self._scans = self._finished_coefficients = 0
        self._is_sequential, position = True, len(START)
        while (found := _MARKER.search(data, position)) and found[0] != END:
            position = found.end() + max(2, int.from_bytes(data[found.end() : found.end() + 2]))
            self._take(found[0][1], data[found.start() : position])
            if found[0][1] == SCAN:
                following = _MARKER.search(data, position)
                self._parts.append(data[position : following.start() if following else None].rstrip(b"\xff"))
                position = following.start() if following else len(data)
        if not found and self._finished_coefficients < COEFFICIENTS * self._components:
            raise ValueError("The file ends before its last scan.")
        self._stream = b"".join([*self._parts, END])
        check_pixels(self._width, self._height)

    def read(self, number: int, long_side: int | None) -> Page:
        admit_image(self._width, self._height)
        scale = 2 if self._width * self._height >= HALVED_FROM else 1
        tags = exif_tags(self._exif) if self._exif else {}
        orientation, resolution = orientation_in(tags), self._density or resolution_in(tags)
        if (pixels := self._decoded(scale)) is None:
            image = JpegImageFile(io.BytesIO(self._stream))
            return upright_page(image, orientation, resolution)
        if is_plain(orientation, resolution):
            return page_of(pixels, number, scale)
        return upright_page(Image.fromarray(pixels), orientation, resolution, number, scale)

    def check(self) -> None:
        """Raise `ValueError` for damage, at less cost than reading."""
        self._decoded(8)

    def _take(self, marker: int, segment: bytes) -> None:
        body = segment[4:]
        if marker in SEQUENTIAL_FRAMES + OTHER_FRAMES:
            self._height, self._width, self._components = struct.unpack_from(">HHB", body, 1)
            check_pixels(self._width, self._height)
            self._is_sequential = marker in SEQUENTIAL_FRAMES
            self._parts.append(segment)
        elif marker == SCAN:
            self._take_scan(segment[:-3] + b"\0\x3f\0" if self._is_sequential else segment)  # some cameras write zeros
        elif marker in TABLES or (marker == ADOBE and body.startswith(b"Adobe")):
            self._parts.append(segment)
        elif marker == JFIF and body.startswith(b"JFIF\0"):
            self._parts.append(PLAIN_JFIF)  # its presence tells the colour space
            if body[7:8] in (b"\1", b"\2"):  # an inch or a centimetre
                self._density = int.from_bytes(body[8:10]), int.from_bytes(body[10:12])
        elif marker == EXIF and body.startswith(b"Exif\0") and not self._exif:
            self._exif = body

    def _take_scan(self, header: bytes) -> None:
        self._scans += 1
        if self._scans > MAX_JPEG_SCANS:
            raise too_slow()
        components, (first, last, precision) = header[4], header[-3:]
        if not precision & 0xF:
            self._finished_coefficients += components * (last - first + 1)
        self._parts.append(header)

    def _decoded(self, reduction: int) -> Pixels | None:
        """None for sound pixels that are left to Pillow: those with padding, rare subsampling or CMYK."""
        try:
            pixels = simplejpeg.decode_jpeg(
                self._stream,
                "GRAY" if self._components == 1 else "RGB",
                min_width=-(-self._width // reduction),
                min_height=-(-self._height // reduction),
                min_factor=reduction,
            )
        except ValueError as error:
            if self._is_padding(str(error)) or "subsampling" in str(error):
                return None
            raise
        return None if self._components == 4 else np.squeeze(pixels, 2) if self._components == 1 else pixels

    def _is_padding(self, complaint: str) -> bool:
        """Scanners pad the last scan with zeros. Other bytes are left over only if the decoder lost its step."""
        if not (surplus := _SURPLUS.search(complaint)):
            return False
        scan = self._stream[: -len(END)]
        return 0 <= len(scan) - len(scan.rstrip(b"\0")) - int(surplus[1]) <= READ_AHEAD
