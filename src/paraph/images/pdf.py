"""PDF pages as a viewer shows them: with their images, paths, annotations and form fields."""

import math
import threading
from contextlib import closing
from typing import IO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from paraph.errors import UnusableImage
from paraph.images.limits import HALVED_FROM, LONGEST_SIDE, check_pages, check_pixels
from paraph.images.page import Page, page_of

PIXELS_PER_POINT = 300 / 72
# PDFium is not thread-safe, even across documents. Its objects are closed under the lock too, never by the collector.
_PDFIUM = threading.RLock()


class PdfFile:
    def __init__(self, file: IO[bytes]) -> None:
        with _PDFIUM:
            try:
                self._pdf = pdfium.PdfDocument(file)
            except pdfium.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise UnusableImage(
                        "encrypted", "The PDF is encrypted. Open it with its password and save a copy without one."
                    ) from error
                raise
            try:
                check_pages(len(self._pdf))
                self._pdf.init_forms()
            except BaseException:
                self.close()
                raise
            self.page_count = len(self._pdf)

    def read(self, number: int, long_side: int | None) -> Page:
        with _PDFIUM, closing(self._pdf[number - 1]) as page:
            width, height = page.get_size()
            own = drawn = _resolution(page)
            while width * height * drawn**2 >= HALVED_FROM or max(width, height) * drawn > LONGEST_SIDE:
                drawn /= 2
            if long_side:
                drawn = min(drawn, long_side / max(width, height))
            # A hair less, or rounding up would add a pixel and resample a scan.
            with closing(page.render(drawn * (1 - 1e-6), grayscale=bool(long_side), rev_byteorder=True)) as bitmap:
                pixels = np.array(bitmap.to_numpy())
        return page_of(pixels, number, own / drawn)

    def close(self) -> None:
        with _PDFIUM:
            self._pdf.close()


def _resolution(page: pdfium.PdfPage) -> float:
    """Pixels per point: a scan's own, and 300 dpi for any other page. Refuses images that are too large."""
    images, kinds = [], set()
    for part in page.get_objects():
        kinds.add(part.type)
        if isinstance(part, pdfium.PdfImage):
            check_pixels(*part.get_px_size())
            images.append(part)
    if len(images) != 1 or raw.FPDF_PAGEOBJ_PATH in kinds or raw.FPDFPage_GetAnnotCount(page):
        return PIXELS_PER_POINT
    part, matrix = images[0], images[0].get_matrix()
    while part := part.container:
        matrix = matrix.multiply(part.get_matrix())
    (columns, rows), across, down = (
        images[0].get_px_size(),
        math.hypot(matrix.a, matrix.b),
        math.hypot(matrix.c, matrix.d),
    )
    # Text beside a small image is a typed page. Text over a whole-page image is that scan's recognised words.
    least_area = 0.8 * math.prod(page.get_size()) if raw.FPDF_PAGEOBJ_TEXT in kinds else 0
    if not (columns and rows and least_area < across * down < math.inf):
        return PIXELS_PER_POINT
    return max(columns / across, rows / down)
