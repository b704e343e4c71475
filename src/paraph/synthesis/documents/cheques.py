"""Cheques in the American, the Indian and British, and the continental layout."""

from collections.abc import Callable

from paraph.synthesis.documents import fields, ornaments
from paraph.synthesis.documents.sheet import Content, Place, Sheet

CLEAR_BAND = 12  # millimetres at the foot, for the magnetic code line


def cheque_form(sheet: Sheet, *, amount: str = "", tidy: bool = False) -> Place:
    """Print a cheque, fill it in, and return the place for the signature. A `tidy` one has a pale pattern."""
    dice, width, height = sheet.dice, sheet.width, sheet.height
    if dice.chance(0.8):
        ornaments.security_pattern(sheet, pale=tidy)
    if dice.chance(0.4):
        sheet.fill((0, height - CLEAR_BAND, width, height), (255, 255, 255))
    elif dice.chance(0.7):
        ornaments.border(sheet)
    em, left = dice.uniform(2.2, 3.6), dice.uniform(5, 12)
    _heading(sheet, left, em)
    _payment(sheet, left, em, amount)
    code = " ".join(dice.pick(":", "|:", "") + str(dice.randrange(10**8)) for _ in range(3))
    sheet.type(code, dice.uniform(8, 45), height - dice.uniform(7, 10), 4.2, face=sheet.typefaces.face(dice, "latin"))

    y = height - dice.uniform(CLEAR_BAND, CLEAR_BAND + 9)
    sheet.prose(
        (left + dice.pick(0, 12), height * dice.uniform(0.56, 0.7), 0.4 * width, y - dice.uniform(4, 9)), 0.85 * em
    )
    if dice.chance(0.55) or tidy:
        start = sheet.type(dice.pick("MEMO", "For", "FOR"), left, y - em, em)
        sheet.line(start, y, 0.46 * width, y)
        if dice.chance(0.8):
            fields.words(sheet, start + 2, y + dice.uniform(-1, 1.5), 0.4 * width, dice.randint(1, 3))
    elif dice.chance(0.6):
        sheet.fill((left, y - 12, left + 40, y), sheet.any_colour(170, 240))
    if dice.chance(0.3) and not tidy:
        ornaments.emblem(sheet, width * dice.uniform(0.42, 0.52), y - dice.uniform(5, 12), dice.uniform(4, 8))
    return _signature_place(sheet, y, em)


def cheque(sheet: Sheet) -> None:
    dice, (left, top, right, bottom) = sheet.dice, cheque_form(sheet)
    if dice.chance(0.85):
        fields.sign(sheet, (left, top, right, bottom))
    else:
        for place in halves((left, top, right, bottom), stacked=dice.chance(0.5)):
            fields.sign(sheet, place)
    if dice.chance(0.08):
        ornaments.stamp(sheet, dice.uniform(left, right), dice.uniform(top, bottom))


def halves(place: Place, *, stacked: bool) -> tuple[Place, Place]:
    left, top, right, bottom = place
    if stacked:
        return (left, bottom - 23, right, bottom - 11), (left, bottom - 12, right, bottom)
    left = min(left, right - 96)
    return (left, top, (left + right) / 2 - 3, bottom), ((left + right) / 2 + 3, top, right, bottom)


def _heading(sheet: Sheet, left: float, em: float) -> None:
    dice, width = sheet.dice, sheet.width
    if dice.chance(0.7):
        ornaments.emblem(sheet, left, dice.uniform(3, 6), dice.uniform(7, 13))
    start = left + dice.uniform(12, 30)
    sheet.type(dice.pick("Harbour Savings Bank", *fields.NAMES), start, 4, 1.4 * em, face=sheet.typefaces.face(dice))
    sheet.prose((start, 5 + 1.5 * em, start + 45, 0.24 * sheet.height), 0.8 * em, leading=1.15)
    sheet.type(f"{dice.randrange(10_000):04}", width - 18, 3, em)
    x, y = width * dice.uniform(0.6, 0.75), sheet.height * dice.uniform(0.14, 0.25)
    sheet.type("Date", x - 3 * em, y - em, em)
    if dice.chance(0.4):
        for cell in range(8):
            sheet.box((x + 5 * cell, y - 6, x + 5 * cell + 5, y))
    else:
        sheet.line(x, y, x + 38, y)
    if dice.chance(0.9):
        fields.date(sheet, x + 1, y + dice.uniform(-1, 1))


def _payment(sheet: Sheet, left: float, em: float, amount: str) -> None:
    dice, width, height = sheet.dice, sheet.width, sheet.height
    first, spacing = height * dice.uniform(0.27, 0.41), height * dice.uniform(0.1, 0.14)
    labels = dice.pick(("PAY TO THE ORDER OF", ""), ("Pay", "Rupees"), ("Payez contre ce chèque", "à"), ("Pay", ""))
    typed, right = dice.chance(0.12), width * dice.uniform(0.68, 0.76)
    for row, label in enumerate(labels):
        y = first + row * spacing
        start = sheet.type(label, left, y - em, 0.8 * em) if label else left
        sheet.line(start, y, right, y)
        fill_in: Callable = _typed_words if typed else fields.words
        fill_in(
            sheet,
            start + dice.uniform(1, 15),
            y + dice.uniform(-1.5, 1.5),
            right - start - 8,
            2 + row * dice.randint(0, 3),
        )
    lower = dice.pick(0, 1, 1.5) if first < 0.34 * height else dice.pick(0, 0, 1)
    y = first + lower * spacing
    sheet.type(dice.pick("$", "$", "Rs.", "EUR"), right + 1, y - 5, 1.2 * em, face=sheet.typefaces.face(dice, "latin"))
    if dice.chance(0.8):
        sheet.box((right + 7, y - 8, width - 6, y))
    figures = sheet.handwriting.figures(dice, amount) if amount else sheet.handwriting.amount(dice)
    sheet.write(figures, (right + 9, y - dice.uniform(5, 8), width - 7, y - 0.5), Content.FIGURES)
    if not lower:
        sheet.type(dice.pick("DOLLARS", "or Bearer"), right + 1, first + spacing - em, em)
        if dice.chance(0.5):
            ornaments.emblem(sheet, width - 17, first + spacing - 4, 4)


def _typed_words(sheet: Sheet, left: float, bottom: float, width: float, count: int) -> None:
    sheet.prose((left, bottom - 4.5, left + min(width, 16 * count), bottom), 3.2)


def _signature_place(sheet: Sheet, y: float, em: float) -> Place:
    dice, right = sheet.dice, sheet.width - sheet.dice.uniform(4, 10)
    left = right - dice.uniform(35, min(80, 0.45 * sheet.width))
    if dice.chance(0.6):
        sheet.line(left, y, right, y, dash=dice.pick(0, 0, 0, 0.5))
    if dice.chance(0.6):
        sheet.type(dice.choice(fields.CAPTIONS), dice.uniform(left, right - 28), y + dice.uniform(0.5, 2), 0.75 * em)
    if dice.chance(0.35):
        sheet.type(dice.choice(fields.NAMES + fields.TITLES), right - 35, y - dice.pick(3, 6, 17), 0.85 * em)
    if dice.chance(0.2):
        ornaments.bar_code(sheet, (sheet.width - 5, y - 35, sheet.width - 1.5, y))
    bottom = y + dice.uniform(-5, 6)
    return left + dice.uniform(-4, 4), bottom - dice.uniform(11, 24), right, bottom
