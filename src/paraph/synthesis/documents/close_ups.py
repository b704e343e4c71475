"""Pictures of one field and its surroundings, and pictures of no document at all."""

import cv2
import numpy as np

from paraph.synthesis.documents import fields, ornaments
from paraph.synthesis.documents.sheet import PENS, Content, Place, Sheet


def bare(sheet: Sheet) -> None:
    """One thing on plain paper: mostly a signature, in the pen that it came in."""
    dice, hand = sheet.dice, sheet.handwriting
    kind = dice.weighted({"signature": 6, "typed": 2, "date": 1, "cross": 0.6, "stamp": 0.6, "emblem": 0.4, "two": 1})
    margin = dice.pick(0, 0.02, 0.08, 0.2) * sheet.height
    place = margin, margin, sheet.width - margin, sheet.height - margin
    if kind == "signature" and (specimen := hand.signature(dice)).exact:
        if dice.chance(0.6):
            sheet.fit(specimen.coverage, place, dice.weighted(PENS), Content.SIGNATURE)
        else:
            sheet.write(specimen.coverage, place, Content.SIGNATURE)
    elif kind == "two":
        for top in 0, sheet.height / 2:
            fields.signature(sheet, (margin, top + 1, sheet.width - margin, top + sheet.height / 2 - 1))
    elif kind in ("date", "cross"):
        coverage, content = (hand.date(dice), Content.FIGURES) if kind == "date" else (hand.cross(dice), Content.MARK)
        sheet.write(coverage, (2, place[3] - dice.uniform(7, 14), place[2], place[3] - 1), content)
    elif kind == "stamp":
        ornaments.stamp(sheet, sheet.width / 2, sheet.height / 2)
    elif kind == "emblem":
        ornaments.emblem(sheet, 3, 2, 0.7 * sheet.height)
    else:
        fields.typed_name(sheet, (place[0], sheet.height / 4, place[2], place[3]))


def field(sheet: Sheet) -> None:
    """A signature among one to four of the things that get in its way."""
    dice = sheet.dice
    if dice.chance(0.25):
        ornaments.security_pattern(sheet)
    width, height = min(85, sheet.width * dice.uniform(0.55, 0.92)), min(34, sheet.height * dice.uniform(0.4, 0.8))
    left, top = (sheet.width - width) * dice.uniform(0.2, 0.8), (sheet.height - height) * dice.uniform(0.25, 0.75)
    place = left, top, left + width, top + height
    shares = {
        _line: 5,
        _upright_line: 0.5,
        _frame: 3.5,
        _ruled: 1.6,
        _captions: 6,
        _paragraphs: 1.5,
        _comb: 0.5,
        _symbols: 1.2,
    }
    for obstacle in dict.fromkeys(dice.weighted(shares) for _ in range(dice.pick(1, 1, 2, 2, 3))):
        obstacle(sheet, place)
    place = fields.sign(sheet, place)
    for extra, likelihood in (_neighbours, 0.25), (_other_writing, 0.2), (_stamp, 0.3):
        if dice.chance(likelihood):
            extra(sheet, place)


def obstruct(sheet: Sheet, place: Place) -> None:
    """Put one thing in the way of the signature at `place`."""
    shares = {
        _line: 4,
        _upright_line: 1,
        fields.typed_name: 1,
        _frame: 2.5,
        _captions: 2,
        _stamp: 4,
        _symbols: 1,
        _other_writing: 1,
        _comb: 1.5,
    }
    sheet.dice.weighted(shares)(sheet, place)


def scenery(sheet: Sheet) -> None:
    """Clouds, grain, twigs and shapes."""
    dice, shape = sheet.dice, sheet.text.shape
    field = sum(dice.noise(shape, grain) * dice.random() * grain**0.5 for grain in (2, 7, 25, 90))
    field = np.abs(field) if dice.chance(0.3) else field
    coverage = cv2.normalize(field, None, 0, dice.uniform(150, 400), cv2.NORM_MINMAX, cv2.CV_8U)
    sheet.lay(coverage, 0, 0, sheet.any_colour(0, 90))
    for _ in range(dice.pick(0, 0, 5, 30)):
        x, y, side = sheet.width * dice.random(), sheet.height * dice.random(), dice.uniform(2, 30)
        sheet.fit(sheet.typefaces.symbol(dice), (x, y, x + side, y + side), sheet.any_colour(0, 255))
        sheet.line(x, y, x + dice.gauss(0, 20), y + dice.gauss(0, 20), colour=sheet.any_colour(0, 255))


def _line(sheet: Sheet, place: Place) -> None:
    dice, (left, top, right, bottom) = sheet.dice, place
    y, slope = (
        bottom - (bottom - top) * dice.uniform(-0.1, 0.5),
        dice.gauss(0, dice.pick(0.003, 0.003, 0.003, 0.03, 0.12)),
    )
    left, right = left - dice.uniform(-4, 25), right + dice.uniform(-8, 25)
    sheet.rule *= dice.pick(1, 1, 1, 2)
    sheet.line(left, y, right, y + slope * (right - left), dash=dice.pick(0, 0, 0, 0, 0.8, 1.2, 2.2))
    if dice.chance(0.4):
        em = dice.uniform(3, 10)
        sheet.type("X", place[0] - dice.uniform(0.4, 1.5) * em, y - em, em, face=sheet.typefaces.face(dice, "latin"))


def _upright_line(sheet: Sheet, place: Place) -> None:
    x = sheet.dice.uniform(place[0] - 3, place[2] + 3)
    sheet.line(x, 0, x + sheet.dice.gauss(0, 0.5), sheet.height)


def _frame(sheet: Sheet, place: Place) -> None:
    dice, (left, top, right, bottom) = sheet.dice, place
    left, right = left - dice.uniform(-3, 12), right + dice.uniform(-5, 12)
    top, bottom = top - dice.uniform(-4, 6), bottom + dice.uniform(-5, 5)
    if dice.chance(0.15):
        sheet.fill((left, top, right, bottom), sheet.any_colour(185, 245))
    sheet.rule *= dice.pick(1, 1, 2)
    sheet.box((left, top, right, bottom), dash=dice.pick(0, 0, 0, 0, 0, 1.6))
    if dice.chance(0.5):
        for y in top, bottom:
            sheet.line(0, y, sheet.width, y)
        for x in left, right:
            sheet.line(x, 0, x, sheet.height)


def _ruled(sheet: Sheet, _: Place) -> None:
    dice, spacing = sheet.dice, sheet.dice.uniform(4.5, 10)
    colour = dice.pick((110, 140, 200), (160, 180, 215), (150, 150, 150), sheet.toner)
    for y in np.arange(spacing * dice.random(), sheet.height, spacing).tolist():
        sheet.line(0, y, sheet.width, y, colour=colour)
    squared = dice.chance(0.25)
    for x in np.arange(dice.uniform(2, 25), sheet.width, spacing if squared else sheet.width).tolist():
        sheet.line(x, 0, x, sheet.height, colour=colour if squared else (215, 110, 120))


def _captions(sheet: Sheet, place: Place) -> None:
    dice, (left, top, right, bottom) = sheet.dice, place
    em, x = dice.around(3.5, 0.35), left + dice.uniform(-8, 0.4 * (right - left))
    if dice.chance(0.5):
        sheet.type(dice.choice(fields.CLOSINGS + fields.TITLES), x, top + dice.uniform(-1.5 * em, 5), em)
    y = bottom + dice.uniform(-7, 3)
    for row in range(dice.pick(1, 1, 2, 3)):
        sheet.type(dice.choice(fields.NAMES + fields.TITLES + fields.CAPTIONS), x, y + 1.25 * em * row, em)


def _paragraphs(sheet: Sheet, place: Place) -> None:
    dice, em = sheet.dice, sheet.dice.around(3.3, 0.25)
    sheet.prose((-5, -1, sheet.width, place[1] + dice.uniform(0, 8)), em)
    sheet.prose((-5, place[3] - dice.uniform(-3, 6), sheet.width, sheet.height + em), em)


def _comb(sheet: Sheet, place: Place) -> None:
    dice, (left, _, right, bottom) = sheet.dice, place
    step, height, closed = dice.uniform(3.5, 7), dice.uniform(1.5, 8), dice.chance(0.5)
    bottom -= dice.uniform(-1, 4)
    for x in np.arange(left - 5, right, step).tolist():
        sheet.line(x, bottom - height, x, bottom)
        for y in (bottom, bottom - height)[: 1 + closed]:
            sheet.line(x, y, x + step, y)


def _symbols(sheet: Sheet, place: Place) -> None:
    dice, (left, top, right, bottom) = sheet.dice, place
    x, y = dice.pick(left - 10, right - 4, dice.uniform(left, right)), dice.pick(top - 6, bottom - 4, bottom - 9)
    if dice.chance(0.6):
        ornaments.emblem(sheet, x, y, dice.uniform(4, 12))
    else:
        width, height = dice.pick((35, 7), (5, 30), (12, 12))
        ornaments.bar_code(sheet, (x, y, x + width, y + height))


def _neighbours(sheet: Sheet, place: Place) -> None:
    dice, (left, top, right, bottom) = sheet.dice, place
    ruled = dice.chance(0.6)
    for side in dice.pick([-1], [1], [-1, 1], [-1, 1]):
        x, y = dice.uniform(-10, 10), side * (bottom - top) * dice.uniform(0.8, 1.15)
        if ruled:
            edge = (top + bottom + y) / 2 + dice.uniform(-2, 2)
            sheet.line(0, edge, sheet.width, edge)
        fields.signature(sheet, (left + x, top + y, max(right, left + 60) + x, bottom + y))


def _other_writing(sheet: Sheet, place: Place) -> None:
    dice, hand, (left, top, right, bottom) = sheet.dice, sheet.handwriting, place
    beside, below = (
        (right + dice.uniform(1, 10), bottom - dice.uniform(0, 4)),
        (left + dice.uniform(0, 25), bottom + dice.uniform(5, 10)),
    )
    kind = dice.weighted({"date": 5, "words": 2, "cross": 1, "tick": 0.5})
    if kind == "date":
        fields.date(sheet, *dice.pick(beside, beside, below))
    elif kind == "words":
        y = dice.pick(below[1], top - dice.uniform(-1, 3))
        sheet.write(hand.plain_words(dice, 2), (left - 5, y - dice.uniform(4, 6.5), right, y), Content.WORDS)
    else:
        sheet.write(getattr(hand, kind)(dice), (left - 7.5, bottom - 7, left - 2, bottom - 2), Content.WORDS)


def _stamp(sheet: Sheet, place: Place) -> None:
    left, top, right, bottom = place
    dice = sheet.dice
    x = dice.pick((left + right) / 2, dice.uniform(left - 5, right + 10), dice.uniform(left - 5, right + 10))
    ornaments.stamp(sheet, x, dice.pick((top + bottom) / 2, dice.uniform(top - 3, bottom + 3)))
