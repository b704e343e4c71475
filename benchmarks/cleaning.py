"""Cleaning alone, from decoded pixels to ink."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from benchmarks.harness import measure
from paraph.images import Page
from paraph.ink.find import extractor_for
from paraph.ink.reading import Reading
from paraph.synthesis import Hand


def run(scratch):
    crop = ImageOps.pad(Hand(1).genuine(0).convert("L"), (550, 350), color=255)
    form = crop.copy()
    pen = ImageDraw.Draw(form)
    pen.rectangle((6, 6, 544, 344), None, 30, 2)
    pen.line((6, 220, 544, 222), 30, 2)
    pen.text((30, 305), "Signature of applicant", 20, font_size=22)
    seal = Image.new("RGB", crop.size, "white")
    ImageDraw.Draw(seal).ellipse((280, 80, 480, 280), None, "#d83848", 4)
    blue = ImageOps.colorize(crop, "#1c2c9c", "white")
    cases = {
        "clean crop, 550 x 350": crop,
        "the same in blue ink": blue,
        "with a box, a line and a caption": form,
        "under a red stamp": ImageChops.multiply(blue, seal),
        "filling a 50-megapixel photo": crop.resize((8800, 5600)),
    }
    for label, image in cases.items():
        page = Page(np.asarray(image.convert("L")), np.asarray(image) if image.mode == "RGB" else None)
        measure(f"clean: {label}", lambda page=page: Reading(extractor_for().networks, page).signatures())
