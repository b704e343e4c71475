"""How much Paraph will read, and for how long. Sizes are checked before the pixels are decoded."""

from paraph.errors import UnusableImage

MAX_BYTES = 256_000_000
MAX_PIXELS = 85_000_000  # just below where Pillow starts to warn
MAX_SIDE = 30_000
MAX_PAGES = 500
MAX_INSTRUCTIONS = 1_000_000  # on one page of a PDF
# A page of this many pixels is decoded at half its width and height: 600 dpi becomes 300.
HALVED_FROM = 30_000_000
MAX_JPEG_SCANS = 100  # each is a pass over the image, and a progressive file has about ten
MAX_BYTES_IN_PROCESS = 8_000_000  # a larger file goes to a decoder process, whatever its format
MAX_DECODER_MEMORY = 4 << 30
# A document's pages may take this long in all, and a little longer for each that is read.
DOCUMENT_SECONDS, SECONDS_PER_PAGE = 30, 0.3
# A decoder process may spend this much processor time on a page, and more for its images.
PAGE_SECONDS, SECONDS_PER_MEGAPIXEL = 4, 0.25


class _Allowance:
    """The processor time for the page at hand. Only a decoder process enforces it."""

    seconds: float = PAGE_SECONDS

    def reset(self) -> None:
        self.seconds = PAGE_SECONDS

    def add_image(self, width: float, height: float) -> None:
        self.seconds += SECONDS_PER_MEGAPIXEL * width * height / 1e6


allowance = _Allowance()


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise UnusableImage(
            "too_many_bytes", f"The file is larger than {MAX_BYTES // 10**6} MB. Compress it, or send fewer pages."
        )


def check_pixels(width: float, height: float) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise too_many_pixels()


def admit_image(width: float, height: float) -> None:
    """Check the size of an image that is about to be decoded, and allow the time for it."""
    check_pixels(width, height)
    allowance.add_image(width, height)


def too_many_pixels() -> UnusableImage:
    return UnusableImage(
        "too_many_pixels",
        f"The image has more than {MAX_PIXELS // 10**6} megapixels, or a side of more than {MAX_SIDE:,} pixels. "
        "Scan it at 300 dpi, or crop it.",
    )


def too_slow() -> UnusableImage:
    return UnusableImage("too_slow", "The file takes too long to read. Send the signed page alone, as a PNG or JPEG.")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnusableImage("too_many_pages", f"The document has more than {MAX_PAGES} pages. Send the signed ones.")


def check_instructions(count: int) -> None:
    if count > MAX_INSTRUCTIONS:
        raise UnusableImage(
            "too_many_instructions",
            f"A page of the PDF has more than {MAX_INSTRUCTIONS:,} drawing instructions. Send it as an image.",
        )
