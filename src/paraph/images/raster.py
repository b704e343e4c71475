"""Pillow images to pages, and the formats that need nothing more."""

import io
import threading
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from paraph.errors import UnusableImage
from paraph.images.arrays import pixels_of
from paraph.images.limits import HALVED_FROM, admit_image, check_pixels
from paraph.images.page import Page, page_of

MAX_EXIF_BYTES = 1 << 16  # its directories can point at the same bytes over and over
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_LOADING = threading.Lock()


class PillowFile:
    """One page. Further frames are animation, previews or depth."""

    page_count = 1

    def __init__(self, data: bytes, formats: tuple[str, ...] = ("BMP", "GIF", "WEBP", "JPEG2000", "AVIF")) -> None:
        self._image = Image.open(io.BytesIO(data), formats=formats)
        check_pixels(*self._image.size)

    def read(self, number: int, long_side: int | None) -> Page:
        return page_of_image(self._image)


def open_heic(data: bytes) -> PillowFile:
    try:
        import pillow_heif
    except ImportError as error:
        raise UnusableImage(
            "missing_extra", f'HEIC files need {error.name}. In a clone of Paraph, run: pip install ".[heic]"'
        ) from error
    pillow_heif.register_heif_opener()
    return PillowFile(data, ("HEIF",))


def page_of_image(image: Image.Image) -> Page:
    """The current frame of an image, which is left as it is."""
    admit_image(*image.size)
    with _LOADING:  # threads may share an image that Pillow has not read yet
        image.load()
    tags: Any = {}
    with suppress(Exception):  # faulty metadata never spoils sound pixels
        tags = image.getexif()
    return upright_page(image, orientation_in(tags), image.info.get("dpi") or image.info.get("resolution"))


def exif_tags(exif: bytes) -> dict[int, Any]:
    """The tags that bear on the pixels, as far as they can be read."""
    tags, parsed = {}, Image.Exif()
    with suppress(Exception):
        parsed.load(exif[:MAX_EXIF_BYTES])
        for tag in ExifTags.Base.Orientation, ExifTags.Base.XResolution, ExifTags.Base.YResolution:
            tags[int(tag)] = parsed.get(tag)
    return tags


def orientation_in(tags: Any) -> int:
    with suppress(Exception):
        return int(tags[ExifTags.Base.Orientation])
    return 1


def resolution_in(tags: Any) -> object:
    return tags.get(ExifTags.Base.XResolution), tags.get(ExifTags.Base.YResolution)


def upright_page(image: Image.Image, orientation: int, resolution: object, number: int = 1, scale: float = 1) -> Page:
    """`orientation` is EXIF's, and `resolution` is across and down as stored. Nonsense in either is passed over."""
    wide, tall = _pixel_shape(resolution)
    check_pixels(image.width * wide, image.height * tall)
    image = _in_plain_mode(image)
    if wide != tall:
        image = image.resize((round(image.width * wide), round(image.height * tall)), Image.Resampling.BICUBIC)
    if image.width * image.height >= HALVED_FROM:
        image, scale = image.reduce(2), 2 * scale
    if orientation in UPRIGHT:
        image = image.transpose(UPRIGHT[orientation])
    return page_of(np.asarray(image), number, scale)


def is_plain(orientation: int, resolution: object) -> bool:
    """Whether the pixels are upright and square as they are stored."""
    return orientation not in UPRIGHT and _pixel_shape(resolution) == (1, 1)


def _pixel_shape(resolution: Any) -> tuple[float, float]:
    """A pixel's width and height, the smaller being 1. A fax's pixels are twice as tall as wide."""
    try:
        across, down = map(float, resolution)
    except (TypeError, ValueError, ZeroDivisionError):
        return 1, 1
    finer, coarser = max(across, down), min(across, down)
    believable = coarser >= 30 and 1.1 < finer / coarser < 4.5
    return (finer / across, finer / down) if believable else (1, 1)


def _in_plain_mode(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255, not scale them
        return Image.fromarray(pixels_of(np.asarray(image)))
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)
