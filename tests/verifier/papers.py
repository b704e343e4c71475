"""Documents that bear given signatures."""

import numpy as np
from images.files import saved
from locate.documents import cheque, contract, sign
from PIL import Image, ImageDraw, ImageOps

LEFT, RIGHT = (0.05, 0.68, 0.5, 0.82), (0.5, 0.68, 0.95, 0.82)  # the zones of a contract's two lines


def strokes(image):
    """A generated signature on pure white, cropped to its strokes."""
    paper = 0.97 * np.median(image)
    image = image.point(lambda level: min(255, round(level * 255 / paper)))
    return image.crop(ImageOps.invert(image).point(lambda level: 255 * (level > 60)).getbbox())


def signed_contract(left, right=None):
    nobody = Image.new("L", (1, 1), 255)
    return contract(*(nobody if each is None else strokes(each) for each in (left, right)))[0]


def pages(first, *others):
    return saved(first.convert("L"), "TIFF", save_all=True, append_images=[each.convert("L") for each in others])


def cheque_front(drawer):
    return cheque(Image.new("L", (1, 1), 255) if drawer is None else ImageOps.contain(strokes(drawer), (680, 260)))[0]


def cheque_back(endorser):
    back = Image.new("L", (2400, 1080), 255)
    sign(back, strokes(endorser), 1500, 900)
    return back


def card(specimens):
    sheet = Image.new("L", (2100, 400 + 380 * -(-len(specimens) // 2)), 255)
    draw = ImageDraw.Draw(sheet)
    draw.text((120, 60), "Specimen signatures", 0, font_size=60)
    draw.text((120, 150), "Please sign once on each of the lines below, in ink and as you usually do.", 0, font_size=40)
    for number, specimen in enumerate(specimens):
        left, bottom = 120 + 980 * (number % 2), 600 + 380 * (number // 2)
        draw.line((left, bottom + 20, left + 880, bottom + 20), 0, 3)
        sign(sheet, strokes(specimen), left + 60, bottom)
    return sheet
