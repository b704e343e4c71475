"""How much Paraph will read. Each limit is checked before any pixel is decoded."""

from paraph.errors import UnusableImage

MOST_BYTES = 256_000_000
MOST_PIXELS = 85_000_000  # just below where Pillow starts to warn
LONGEST_SIDE = 30_000
MOST_PAGES = 500
MOST_INSTRUCTIONS = 1_000_000  # on one page of a PDF
# A page of this many pixels is decoded at half its width and height: 600 dpi becomes 300.
HALVED_FROM = 30_000_000


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise UnusableImage(
            "too_many_bytes", f"The file is larger than {MOST_BYTES // 10**6} MB. Compress it, or send fewer pages."
        )


def check_pixels(width: float, height: float) -> None:
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise too_many_pixels()


def too_many_pixels() -> UnusableImage:
    return UnusableImage(
        "too_many_pixels",
        f"The image has more than {MOST_PIXELS // 10**6} megapixels, or a side of more than {LONGEST_SIDE:,} pixels. "
        "Scan it at 300 dpi, or crop it.",
    )


def check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise UnusableImage("too_many_pages", f"The document has more than {MOST_PAGES} pages. Send the signed ones.")


def check_instructions(count: int) -> None:
    if count > MOST_INSTRUCTIONS:
        raise UnusableImage(
            "too_many_instructions",
            f"A page of the PDF has more than {MOST_INSTRUCTIONS:,} drawing instructions. Send it as an image.",
        )
