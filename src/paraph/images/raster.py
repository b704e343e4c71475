"""Image files and Pillow images to pages."""

import pkgutil
import threading
from itertools import count
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps

from paraph.errors import UnusableImage
from paraph.images.arrays import pixels_of
from paraph.images.formats import Format
from paraph.images.limits import HALVED_FROM, check_pages, check_pixels
from paraph.images.page import Page, page_of

QUARTER_TURNS = 5, 6, 7, 8  # values of EXIF's orientation
PREVIEW_OR_MASK = 0b101  # bits of TIFF's NewSubfileType
_LOADING = threading.Lock()


class RasterFile:
    """Only a TIFF has several pages. Other formats' further frames are animation, previews or depth."""

    def __init__(self, file: IO[bytes], kind: Format) -> None:
        try:
            reader = pkgutil.resolve_name(kind.reader)
        except ImportError as error:
            raise UnusableImage(
                "missing_extra",
                f'{kind.name} files need {error.name}. In a clone of Paraph, run: pip install ".[heic]"',
            ) from error
        self._image: Image.Image = reader(file)
        check_pixels(*self._image.size)
        self._frames = _tiff_pages(self._image) if kind.name == "TIFF" else [self._image.tell()]
        self._own_width = self._image.width
        self.page_count = len(self._frames)

    def read(self, number: int, long_side: int | None) -> Page:
        image = self._image
        image.seek(self._frames[number - 1])
        scale = 1.0
        if image.format == "JPEG":
            if image.width * image.height >= HALVED_FROM:
                image.draft(None, (image.width // 2, image.height // 2))
            scale = round(self._own_width / image.width)
        return _decoded(image, number, scale)


def page_of_image(image: Image.Image) -> Page:
    """The current frame of a caller's image, which is left as it is."""
    check_pixels(*image.size)
    with _LOADING:  # threads may share an image that Pillow has not read yet
        image.load()
    return _decoded(image, 1, 1.0)


def _tiff_pages(image: Image.Image) -> list[int]:
    frames = []
    for frame in count():
        try:
            image.seek(frame)
        except EOFError:
            break
        check_pages(frame + 1)
        check_pixels(*image.size)
        if not getattr(image, "tag_v2", {}).get(ExifTags.Base.NewSubfileType, 0) & PREVIEW_OR_MASK:
            frames.append(frame)
    return frames or [0]


def _decoded(image: Image.Image, number: int, scale: float) -> Page:
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    wide, tall = _pixel_shape(image)[:: -1 if orientation in QUARTER_TURNS else 1]
    check_pixels(image.width * wide, image.height * tall)
    image.load()
    if orientation != 1:
        image = ImageOps.exif_transpose(image)
    image = _in_plain_mode(image)
    if wide != tall:
        image = image.resize((round(image.width * wide), round(image.height * tall)), Image.Resampling.BICUBIC)
    if image.width * image.height >= HALVED_FROM:
        image, scale = image.reduce(2), 2 * scale
    return page_of(np.asarray(image), number, scale)


def _pixel_shape(image: Image.Image) -> tuple[float, float]:
    """A pixel's width and height, the smaller being 1. A fax's pixels are twice as tall as wide."""
    across, down = map(float, image.info.get("dpi") or image.info.get("resolution") or (1, 1))
    finer, coarser = max(across, down), min(across, down)
    believable = coarser >= 30 and 1.1 < finer / coarser < 4.5
    return (finer / across, finer / down) if believable else (1, 1)


def _in_plain_mode(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255, not scale them
        return Image.fromarray(pixels_of(np.asarray(image)))
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)
