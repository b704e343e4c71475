"""What forms, scanners and cameras add to a signature. Each form takes and gives a picture of the same size."""

import io
from functools import cache, partial
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from paraph.images import Page
from paraph.synthesis import Hand

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"


@cache
def signature(seed):
    image = Hand(seed).genuine(0).convert("L")
    return ImageOps.expand(image.crop(ink_box(image)), (110, 80), 255)


def as_page(image):
    return Page(np.asarray(image.convert("L")), np.asarray(image) if image.mode == "RGB" else None)


def blank(image):
    return Image.new("L", image.size, 255)


def font(name, size):
    return ImageFont.truetype(FONTS / f"{name}.ttf", size) if name else ImageFont.load_default(size)


def ink_box(image):
    return image.point(lambda level: 255 * (level < 160)).getbbox() or (150, 90, image.width - 150, image.height - 90)


def drawing(draw):
    """Make a form of a function that draws, given the signature's box."""

    def form(image, *, turn=0.0, **options):
        layer = Image.new("L", image.size, 255)
        draw(ImageDraw.Draw(layer), *ink_box(image), *image.size, **options)
        return ImageChops.multiply(image, layer.rotate(turn, Image.Resampling.BICUBIC, fillcolor=255))

    return form


@drawing
def ruled(pen, left, top, right, bottom, width, height, *, at=(0.7,), thickness=2, span=(0, 1), dash=None, tone=30):
    start, end = round(span[0] * width), round(span[1] * width)
    length, step = dash or (end - start, width)
    for share in at:
        y = round(top + share * (bottom - top))
        for x in range(start, end, step):
            pen.rectangle((x, y, x + length - 1, y + thickness - 1), tone)


@drawing
def upright(pen, left, top, right, bottom, width, height):
    pen.line((left + 0.4 * (right - left), 0, left + 0.4 * (right - left), height), 30, 2)


@drawing
def boxed(pen, left, top, right, bottom, width, height, *, margin=30, radius=0):
    pen.rounded_rectangle((left - margin, top - margin, right + margin, bottom + margin), radius, None, 30, 2)


@drawing
def comb(pen, left, top, right, bottom, width, height, *, tooth=18):
    y = bottom - (bottom - top) // 5
    pen.line((20, y, width - 20, y), 30, 2)
    for x in range(20, width - 20, 45):
        pen.line((x, y - tooth, x, y), 30, 2)


@drawing
def caption(pen, left, top, right, bottom, width, height, *, words="Signature of applicant", face="", size=22, at=1.1):
    pen.text((left + 10, top + at * (bottom - top)), words, 20, font(face, size))


@drawing
def cut_caption(pen, left, top, right, bottom, width, height):
    pen.text((left, height - 15), "Margaret H. Lindqvist", 20, font("DejaVuSerif", 24))
    pen.text((left, -12), "Yours sincerely,", 20, font("DejaVuSerif", 24))


@drawing
def letter_tips(pen, left, top, right, bottom, width, height):
    pen.text((left, height - 9), "Dr Bethel Holland", 20, font("DejaVuSerif", 30))


@drawing
def sign_here(pen, left, top, right, bottom, width, height):
    pen.line((left - 50, bottom - 8, width - 20, bottom - 8), 30, 2)
    pen.text((left - 48, bottom - 44), "X", 20, font("DejaVuSans", 34))


@drawing
def specks(pen, left, top, right, bottom, width, height, *, count=200, largest=4):
    rng = np.random.default_rng(1)
    for x, y, size in rng.uniform(0, (width, height, largest), (count, 3)):
        pen.ellipse((x, y, x + size, y + size), 20)


@drawing
def scanner_edge(pen, left, top, right, bottom, width, height):
    pen.polygon([(0, 0), (9, 0), (2, height), (0, height)], 10)
    pen.rectangle((width // 2, height - 4, width, height), 10)


@drawing
def far_blot(pen, left, top, right, bottom, width, height):
    pen.ellipse((width - 22, 6, width - 12, 14), 20)


def shadow(image, softness=2):
    shade = Image.new("L", image.size, 255)
    width, height = image.size
    ImageDraw.Draw(shade).polygon([(0, 0), (0.55 * width, 0), (0.4 * width, height), (0, height)], 130)
    return ImageChops.multiply(image, shade.filter(ImageFilter.GaussianBlur(softness)))


def on_desk(image):
    sheet = Image.new("L", image.size, 0)
    width, height = image.size
    ImageDraw.Draw(sheet).polygon([(45, 30), (width - 40, 42), (width - 48, height - 30), (38, height - 40)], 255)
    return grainy(Image.composite(image, Image.new("L", image.size, 45), sheet), 3)


def grainy(image, grain=7):
    noise = np.random.default_rng(0).normal(0, grain, image.size[::-1])
    return jpeg(Image.fromarray((0.85 * np.asarray(image) + noise).clip(0, 255).astype(np.uint8)), 60)


def jpeg(image, quality=85):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def faint(image):
    return image.point(lambda level: 185 + level * 70 // 255)


def in_colour(image, ink="#1c2c9c"):
    return ImageOps.colorize(image, ink, "white")


def unevenly_pressed(image):
    """Ink absorbs more where the pen bears down: from pale blue to nearly black."""
    amount = (1 - np.asarray(image) / 255) * np.linspace(0.3, 3, image.width)
    return Image.fromarray((255 * np.exp(-amount[..., None] * [1.6, 1.4, 0.5])).astype(np.uint8))


def patterned(image):
    y, x = np.indices(image.size[::-1])
    waves = cv2.GaussianBlur((np.sin(y / 2 + 3 * np.sin(x / 25)) > 0.8).astype(np.float32), (0, 0), 0.6)
    paper = np.array([205, 230, 215]) - waves[..., None] * [70, 45, 55]
    return ImageChops.multiply(in_colour(image), Image.fromarray(paper.astype(np.uint8)))


def on_tint_with_white_pattern(image):
    y, x = np.indices(image.size[::-1])
    tint = np.where(((x + y) % 14 < 2) | ((x - y) % 14 < 2), 235, 195) + np.random.default_rng(0).normal(0, 6, x.shape)
    return ImageChops.multiply(
        image.point(lambda level: 110 + level * 145 // 255), Image.fromarray(tint.clip(0, 255).astype(np.uint8))
    )


@drawing
def seal(pen, left, top, right, bottom, width, height, *, round_frame=True):
    x, y = left + 0.65 * (right - left), (top + bottom) / 2
    (pen.ellipse if round_frame else pen.rectangle)((x - 105, y - 75, x + 105, y + 75), None, 0, 4)
    pen.multiline_text((x, y), "RECEIVED\n12 MAR\nAccounts", 0, font("DejaVuSans-Bold", 25), "mm", align="center")


def round_stamp(image, *, tone=40, aspect=1.0, turn=25):
    """Two rings with letters between them, and a date in the middle."""
    side = 230
    stamp = Image.new("L", (side, side), 255)
    for place, letter in enumerate("NORTHERN TRADING COMPANY * LEEDS * "):
        ImageDraw.Draw(stamp).text((side / 2, 26), letter, tone, font("DejaVuSans-Bold", 19), "mm")
        stamp = stamp.rotate(360 / 35, Image.Resampling.BICUBIC, fillcolor=255) if place < 34 else stamp
    pen = ImageDraw.Draw(stamp)
    for inset, width in (5, 4), (43, 2):
        pen.ellipse((inset, inset, side - inset, side - inset), None, tone, width)
    pen.text((side / 2, side / 2), "12 MAR", tone, font("DejaVuSans-Bold", 25), "mm")
    layer = blank(image)
    layer.paste(stamp.resize((round(aspect * side), side)), (image.width // 3, (image.height - side) // 2))
    return ImageChops.multiply(image, layer.rotate(turn, Image.Resampling.BICUBIC, fillcolor=255))


@drawing
def bar_code(pen, left, top, right, bottom, width, height):
    """Its upper edge meets the signature's lowest strokes."""
    edges = left + np.cumsum(np.random.default_rng(0).choice([3, 3, 6, 9], 90))
    for start, end in edges.reshape(-1, 2):
        if end < right:
            pen.rectangle((start, bottom - 12, end - 1, bottom + 38), 20)


def stamped(image, *, ink="#1c2c9c", stamp="#d83848", **options):
    layer = seal(blank(image), turn=22, **options)
    return jpeg(ImageChops.multiply(in_colour(image, ink), in_colour(layer, stamp)), 90)


def form_of(image):
    return caption(boxed(ruled(image, at=(0.9,)), margin=60))


def red_on_form(image):
    printed = caption(ruled(blank(image), at=(0.8,)))
    return ImageChops.multiply(in_colour(image, "#c02020"), printed.convert("RGB"))


FORMS = {
    "line": ruled,
    "hairline": partial(ruled, thickness=1, turn=0.6),
    "thick line": partial(ruled, thickness=7),
    "slanted line": partial(ruled, turn=9, span=(0.1, 0.9)),
    "partial line": partial(ruled, span=(0.3, 0.75), at=(0.85,)),
    "lined paper": partial(ruled, at=(-0.3, 0.1, 0.5, 0.9, 1.3), tone=120, turn=-1.5),
    "dotted line": partial(ruled, dash=(3, 9), thickness=3, turn=1),
    "dashed line": partial(ruled, dash=(16, 26)),
    "upright line": upright,
    "box": partial(boxed, turn=2),
    "crossed box": partial(boxed, margin=-10),
    "rounded box": partial(boxed, radius=16),
    "comb": comb,
    "tall comb": partial(comb, tooth=60),
    "bar code": bar_code,
    "caption": caption,
    "small caption": partial(caption, size=13, face="DejaVuSans"),
    "italic caption above": partial(caption, face="STIXGeneralItalic", size=28, at=-0.35, words="Yours faithfully,"),
    "turned capitals": partial(caption, face="cmss10", words="AUTHORISED SIGNATORY", turn=-7, at=1.2),
    "touching name": partial(caption, face="cmtt10", size=26, words="Margaret H. Lindqvist", at=0.82),
    "cut caption": cut_caption,
    "sign here": sign_here,
    "specks": specks,
    "scanner edge": scanner_edge,
    "far blot": far_blot,
    "sharp shadow": shadow,
    "soft shadow": partial(shadow, softness=14),
    "desk": on_desk,
    "grain": grainy,
    "faint ink": faint,
    "faint ink on a form": lambda image: ImageChops.multiply(faint(image), form_of(blank(image))),
    "blue ink": lambda image: jpeg(in_colour(image), 70),
    "unevenly pressed": unevenly_pressed,
    "blue ink in shadow": lambda image: ImageChops.multiply(in_colour(image), shadow(blank(image)).convert("RGB")),
    "patterned paper": patterned,
    "white pattern": on_tint_with_white_pattern,
    "red stamp": stamped,
    "blue stamp": partial(stamped, ink="#181818", stamp="#3850d0", round_frame=False),
    "violet stamp": partial(stamped, ink="#181818", stamp="#8040b8"),
    "red ink on a form": red_on_form,
}


def on_page(ink, size):
    left, top, right, bottom = ink.box
    mask = np.zeros(size[::-1], np.uint8)
    mask[top:bottom, left:right] = cv2.resize(ink.pixels, (right - left, bottom - top)) >= 128
    return mask


def errors(expected, found, size):
    """The shares of the `expected` ink that `found` lost and added, give or take a pixel."""
    masks = on_page(expected, size), on_page(found, size)
    near = [cv2.dilate(mask, np.ones((3, 3), np.uint8)) for mask in masks]
    return (masks[0] > near[1]).sum() / masks[0].sum(), (masks[1] > near[0]).sum() / masks[0].sum()
