"""Documents at 300 dpi with generated signatures, in a typeface and layouts that the locator was not trained on."""

from functools import cache

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from paraph.synthesis import Hand

A4 = 2480, 3508
TEXT = "Each party confirms that it has read these terms, and agrees to be bound by them from the date given below. "


@cache
def signature(seed):
    """A signature on pure white, cropped to its strokes."""
    image = Hand(seed).genuine(0)
    paper = 0.97 * np.median(image)
    image = image.point(lambda level: min(255, round(level * 255 / paper)))
    return image.crop(ImageOps.invert(image).point(lambda level: 255 * (level > 60)).getbbox())


def sign(page, ink, left, bottom):
    """Write `ink` on the page, and return its box."""
    box = left, bottom - ink.height, left + ink.width, bottom
    page.paste(ImageChops.multiply(page.crop(box), ink.convert(page.mode)), box)
    return box


@cache
def _printed_page():
    page = Image.new("L", A4, 255)
    draw = ImageDraw.Draw(page)
    draw.text((250, 220), "Tenancy agreement", 0, font_size=90)
    for line in range(26):
        if line % 7 != 6:
            draw.text((250, 480 + 66 * line), (2 * TEXT)[7 * line % 60 :][:96], 0, font_size=44)
    return page


def contract(*inks):
    """A page with two signature lines, and the boxes of the `inks` that are written on them."""
    page = _printed_page().copy()
    draw = ImageDraw.Draw(page)
    for left, caption in (250, "Signature of the tenant"), (1350, "Signature of the landlord"):
        draw.line((left, 2750, left + 880, 2750), 0, 3)
        draw.text((left, 2775), caption, 0, font_size=36)
    return page, [sign(page, ink, 330 + 1100 * place, 2765) for place, ink in enumerate(inks)]


def cheque(ink):
    """A tinted cheque with a handwritten payee, and the box of its signature."""
    page = Image.new("RGB", (2400, 1080), "#d5ecdc")
    draw = ImageDraw.Draw(page)
    draw.text((90, 60), "Example Savings Bank", "#204060", font_size=70)
    draw.text((1000, 70), "12 Market Street, Exampletown\nSort code 00-11-22", "black", font_size=36)
    for y, label, end in (380, "Pay", "or bearer"), (530, "The sum of", "only"):
        draw.text((90, y - 50), label, "black", font_size=44)
        draw.line((90, y, 2300, y), "black", 2)
        draw.text((2080, y - 50), end, "black", font_size=44)
    for seed, left, bottom in (101, 380, 385), (102, 420, 535), (103, 900, 535):
        sign(page, ImageOps.contain(signature(seed), (460, 120)), left, bottom)
    draw.text((90, 640), "Account 0012 3456 7890\nPayable at any branch of the bank", "black", font_size=40)
    draw.text((1750, 880), "Authorised signatory", "black", font_size=34)
    draw.text((500, 970), "000123  001122  1234567890", "black", font_size=60)
    return page, sign(page, ImageOps.colorize(ink, "#102070", "white"), 1650, 865)


def photograph(page):
    """Twelve megapixels of a page that lies askew on a desk, in uneven light."""
    sheet = page.convert("L").rotate(4, Image.Resampling.BILINEAR, expand=True, fillcolor=70)
    photo = ImageOps.pad(ImageOps.expand(sheet, 200, 70), (3000, 4000), Image.Resampling.BILINEAR, color=70)
    light = Image.linear_gradient("L").point(lambda level: 240 - level // 3).resize(photo.size)
    return ImageOps.colorize(ImageChops.multiply(photo, light), "#101018", "#fff4e0")
