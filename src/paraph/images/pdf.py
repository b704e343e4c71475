"""PDF pages as a viewer shows them: with their images, paths, annotations and form fields."""

import math
import threading
from contextlib import ExitStack, closing
from typing import IO, BinaryIO, cast

import numpy as np
import pikepdf
import pypdfium2 as pdfium
from pypdfium2 import raw

from paraph.errors import UnusableImage
from paraph.images.limits import HALVED_FROM, LONGEST_SIDE, check_pages, check_pixels
from paraph.images.page import Page, page_of
from paraph.images.pdf_instructions import check_page

PIXELS_PER_POINT = 300 / 72
# Page and scan are drawn this much smaller, or PDFium would round a side up by a pixel and so blur the scan.
HAIR = 1e-6
# PDFium is not thread-safe, even across documents. Its objects are closed under the lock too, never by the collector.
_PDFIUM = threading.RLock()


class PdfFile:
    def __init__(self, file: IO[bytes]) -> None:
        with _PDFIUM, ExitStack() as stack:
            self._pdf = stack.enter_context(closing(_opened(file)))
            self.page_count = len(self._pdf)
            check_pages(self.page_count)
            self._structure = stack.enter_context(pikepdf.open(cast(BinaryIO, file)))
            self._pdf.init_forms()
            self._opened = stack.pop_all()

    def read(self, number: int, long_side: int | None) -> Page:
        with _PDFIUM:
            check_page(self._structure.pages[number - 1])
        with _PDFIUM, closing(self._pdf[number - 1]) as page:
            width, height = page.get_size()
            own = PIXELS_PER_POINT
            if (scan := _scan_on(page)) is not None:
                own = float(np.divide(scan.get_px_size(), _points(scan)).max())
                scan.set_matrix(
                    pdfium.PdfMatrix(1 - 4 * HAIR, 0, 0, 1 - 4 * HAIR, 2 * HAIR, 2 * HAIR).multiply(scan.get_matrix())
                )
            drawn = own
            while width * height * drawn**2 >= HALVED_FROM or max(width, height) * drawn > LONGEST_SIDE:
                drawn /= 2
            if long_side:
                drawn = min(drawn, long_side / max(width, height))
            with closing(page.render(drawn * (1 - HAIR), grayscale=bool(long_side), rev_byteorder=True)) as bitmap:
                pixels = np.array(bitmap.to_numpy())
        return page_of(pixels, number, own / drawn)

    def close(self) -> None:
        with _PDFIUM:
            self._opened.close()


def _opened(file: IO[bytes]) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnusableImage(
                "encrypted", "The PDF is encrypted. Open it with its password and save a copy without one."
            ) from error
        raise


def _scan_on(page: pdfium.PdfPage) -> pdfium.PdfImage | None:
    """The one image that the page only wraps, if so. Refuses a huge inline image, which `check_page` cannot see."""
    images, kinds = [], set()
    for part in page.get_objects():
        kinds.add(part.type)
        if isinstance(part, pdfium.PdfImage):
            check_pixels(*part.get_px_size())
            images.append(part)
    if len(images) != 1 or raw.FPDF_PAGEOBJ_PATH in kinds or raw.FPDFPage_GetAnnotCount(page):
        return None
    # Text beside a small image is a typed page. Text over a whole-page image is that scan's recognised words.
    least_area = 0.8 * math.prod(page.get_size()) if raw.FPDF_PAGEOBJ_TEXT in kinds else 0
    return images[0] if all(images[0].get_px_size()) and least_area < math.prod(_points(images[0])) < math.inf else None


def _points(image: pdfium.PdfImage) -> tuple[float, float]:
    """The lengths of an image's sides on its page."""
    part, matrix = image, image.get_matrix()
    while (part := part.container) is not None:
        matrix = matrix.multiply(part.get_matrix())
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
