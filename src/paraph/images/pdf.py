"""PDF pages as a viewer shows them: with their images, paths, annotations and form fields.

Only a decoder process runs this, on one thread: PDFium is not thread-safe, and cannot be interrupted.
"""

import io
import math
from contextlib import closing

import numpy as np
import pikepdf
import pypdfium2 as pdfium
from pypdfium2 import raw

from paraph.errors import UnusableImage
from paraph.images.limits import HALVED_FROM, MAX_SIDE, check_pages, check_pixels
from paraph.images.page import Page, page_of
from paraph.images.pdf_damage import check_stream
from paraph.images.pdf_instructions import checked_streams, size_of, with_masks

PIXELS_PER_POINT = 300 / 72
# Page and scan are drawn this much smaller, or PDFium would round a side up by a pixel and so blur the scan.
HAIR = 1e-6
WHOLE_PAGE = 0.8  # of its area
MIN_SCAN_RESOLUTION = 120 / 72  # a coarser picture behind visible text is a letterhead, and the text is finer


class PdfFile:
    def __init__(self, data: bytes) -> None:
        self._pdf = _opened(data)
        self.page_count = len(self._pdf)
        check_pages(self.page_count)
        self._structure = pikepdf.open(io.BytesIO(data))
        self._sound: set[tuple[int, int]] = set()
        _show_fields(self._pdf)

    def read(self, number: int, long_side: int | None) -> Page:
        structure = self._structure.pages[number - 1]
        streams = checked_streams(structure)
        for stream in streams:
            if stream.objgen not in self._sound:
                check_stream(stream)
                self._sound.add(stream.objgen)
        with closing(self._pdf[number - 1]) as page:
            _hide_unseen(page)
            width, height = page.get_size()
            own = drawn = PIXELS_PER_POINT * _user_unit(structure)
            if layers := _scan_on(page):
                finest = max(_resolution(layer, streams) for layer in layers)
                own = finest if len(layers) == 1 else own
                drawn = min(own, finest)
                for layer in layers:
                    inset = pdfium.PdfMatrix(1 - 4 * HAIR, 0, 0, 1 - 4 * HAIR, 2 * HAIR, 2 * HAIR)
                    layer.set_matrix(inset.multiply(layer.get_matrix()))
            while width * height * drawn**2 >= HALVED_FROM or max(width, height) * drawn > MAX_SIDE:
                drawn /= 2
            if long_side:
                drawn = min(drawn, long_side / max(width, height))
            with closing(page.render(drawn * (1 - HAIR), grayscale=bool(long_side), rev_byteorder=True)) as bitmap:
                pixels = np.array(bitmap.to_numpy())
        return page_of(pixels, number, own / drawn)


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnusableImage(
                "encrypted", "The PDF is encrypted. Open it with its password and save a copy without one."
            ) from error
        raise


def _show_fields(pdf: pdfium.PdfDocument) -> None:
    """`init_forms` would pass over a document that lists no form, as merging and splitting often leave it."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    pdf.formenv = pdfium.PdfFormEnv(raw.FPDFDOC_InitFormFillEnvironment(pdf, settings), settings)


def _hide_unseen(page: pdfium.PdfPage) -> None:
    """PDFium would draw a signature field that is marked as not for the screen."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetFlags(note) & raw.FPDF_ANNOT_FLAG_NOVIEW:
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(note)


def _user_unit(page: pikepdf.Page) -> float:
    """The length of the page's unit, in points. PDFium leaves it to its caller."""
    try:
        unit = float(page.obj.get("/UserUnit", 1))
    except (TypeError, ValueError):
        return 1
    return unit if unit > 0 else 1


def _scan_on(page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    """The image that the page only wraps, or the layers into which a copier split it. Any other page has none.

    Refuses a huge inline image, which `checked_streams` cannot see.
    """
    images, is_drawn, is_typed = [], bool(raw.FPDFPage_GetAnnotCount(page)), False
    for part in page.get_objects():
        if isinstance(part, pdfium.PdfImage):
            check_pixels(*part.get_px_size())
            images.append(part)
        is_drawn |= part.type == raw.FPDF_PAGEOBJ_PATH
        # A scan's recognised words are invisible.
        is_typed |= (
            part.type == raw.FPDF_PAGEOBJ_TEXT
            and raw.FPDFTextObj_GetTextRenderMode(part) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        )
    areas = [math.prod(_points(image)) for image in images if all(image.get_px_size())]
    if is_drawn or not images or len(areas) < len(images) or not 0 < min(areas) <= max(areas) < math.inf:
        return []
    fills_page = max(areas) > WHOLE_PAGE * math.prod(page.get_size())
    if len(images) > 1:
        return images if fills_page and not is_typed else []
    return images if not is_typed or (fills_page and _resolution(images[0], []) >= MIN_SCAN_RESOLUTION) else []


def _resolution(image: pdfium.PdfImage, streams: list[pikepdf.Stream]) -> float:
    """In pixels to the page's unit. A copier keeps the writing in a mask that is finer than its image."""
    size = tuple(image.get_px_size())
    sizes = [size_of(mask) for stream in streams if size_of(stream) == size for mask in with_masks(stream)]
    return float(np.divide([size, *sizes], _points(image)).max())


def _points(image: pdfium.PdfImage) -> tuple[float, float]:
    """The lengths of an image's sides on its page."""
    part, matrix = image, image.get_matrix()
    while (part := part.container) is not None:
        matrix = matrix.multiply(part.get_matrix())
    return math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
