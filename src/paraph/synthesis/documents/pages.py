"""Whole pages that people sign."""

import numpy as np

from paraph.synthesis.documents import fields, ornaments
from paraph.synthesis.documents.coverage import tilted
from paraph.synthesis.documents.sheet import Content, Sheet


def letter(sheet: Sheet) -> None:
    dice, margin, em = sheet.dice, sheet.dice.uniform(15, 35), sheet.dice.uniform(3, 4.6)
    top = _letterhead(sheet, margin)
    end = dice.uniform(top + 10, sheet.height - 55)
    sheet.prose((margin, top, margin + 55, min(end, top + 22)), em, leading=1.2)
    sheet.prose((margin, top + 28, sheet.width - margin, end), em, leading=dice.uniform(1.15, 1.8))
    for left in dice.pick([margin], [margin], [sheet.width / 2], [sheet.width * 0.58], [margin, sheet.width * 0.57]):
        fields.closing(sheet, left, end + 3, em)
    if dice.chance(0.4):
        sheet.prose((margin, end + 45, margin + 60, min(end + 60, sheet.height)), 0.8 * em)
    office_marks(sheet)


def contract(sheet: Sheet) -> None:
    """Clauses, and a block for each party, side by side or one below the other."""
    dice, margin, em = sheet.dice, sheet.dice.uniform(12, 28), sheet.dice.uniform(2.6, 4.2)
    y, spacing = sheet.height * dice.uniform(0.2, 0.85), dice.uniform(11, 38)
    sheet.prose((margin, dice.uniform(12, 30), sheet.width - margin, y - 14), em, leading=dice.uniform(1.15, 1.7))
    column = (sheet.width - 2 * margin) / 2
    beside = dice.pick("party", "party", "date", "date", "nothing")
    for row in np.arange(y, sheet.height - 12, spacing)[: dice.randint(1, 4)].tolist():
        fields.signature_line(sheet, margin, row, column - 10, em, height=min(spacing + 2, dice.uniform(12, 24)))
        if beside == "party":
            fields.signature_line(sheet, margin + column, row, column - 10, em, height=min(spacing + 2, 20))
        elif beside == "date":
            _entry(sheet, "Date", margin + column, row, column - 25, em)
    office_marks(sheet)


def dense_form(sheet: Sheet) -> None:
    """Rows of small print, entries and tick boxes, with signatures among them."""
    dice, margin, em = sheet.dice, sheet.dice.uniform(6, 16), sheet.dice.uniform(2.3, 4.2)
    y, right, ruled = dice.uniform(8, 25), sheet.width - margin, dice.chance(0.6)
    while y < sheet.height - 18:
        kind = dice.weighted({"prose": 4, "entries": 4, "comb": 0.7, "ticks": 1, "signature": 1.7})
        height = dice.uniform(10, 35) if kind == "prose" else dice.uniform(8, 15)
        if kind == "prose":
            sheet.prose((margin, y + 1, right, y + height), em, leading=dice.uniform(1.1, 1.5))
        elif kind == "signature":
            width = dice.uniform(50, 95)
            fields.signature_line(sheet, margin + dice.pick(1, 20), y + height - 2, width, em, height=height)
            _entry(sheet, "Date", margin + width + 26, y + height - 2, 45, em)
        else:
            _row_of(sheet, kind, margin, y + height - 1.5, em)
        y += height
        if ruled:
            sheet.box((margin - 1, y - height, right, y))


def envelope(sheet: Sheet) -> None:
    """A ballot's return envelope: a declaration, the voter's box, and a witness's line."""
    dice, margin, em = sheet.dice, sheet.dice.uniform(8, 30), sheet.dice.uniform(2.6, 4)
    top, height, width = sheet.height * dice.uniform(0.25, 0.45), dice.uniform(14, 27), dice.uniform(85, 140)
    sheet.prose((margin, 8, sheet.width * dice.uniform(0.6, 0.95), top - 6), em)
    sheet.type("Voter must sign here".upper(), margin, top - em - 1, em)
    rule, sheet.rule = sheet.rule, dice.uniform(0.25, 0.9)
    sheet.box((margin, top, margin + width, top + height))
    sheet.rule = rule
    dated = dice.uniform(25, 38) * dice.chance(0.65)
    fields.signature_line(sheet, margin + 2, top + height - dice.uniform(1, 5), width - dated - 5, em, height=height)
    if dated:
        fields.date(sheet, margin + width - dated, top + height - dice.uniform(1, 6), dated)
    y = top + height + dice.uniform(14, 30)
    if dice.chance(0.6):
        fields.signature_line(sheet, margin + dice.uniform(0, 40), y, dice.uniform(60, 95), em)
    else:
        _entry(sheet, "Address", margin, y, 110, em)
    ornaments.bar_code(sheet, (sheet.width - 50, sheet.height - 16, sheet.width - 8, sheet.height - 7))


def petition(sheet: Sheet) -> None:
    """A table with a signer in each row, whose strokes reach into the next."""
    dice, margin, em = sheet.dice, sheet.dice.uniform(8, 16), sheet.dice.uniform(2.2, 3.4)
    top, height = dice.uniform(18, 45), dice.uniform(9, 19)
    sheet.prose((margin, 6, sheet.width - margin, top - 6), 1.2 * em)
    columns = ["Signature", *dice.sample(["Printed name", "Address", "Date"], dice.randint(1, 2))]
    if dice.chance(0.35):
        columns[:2] = columns[1::-1]
    width = min(95, (sheet.width - 2 * margin) / len(columns))
    labelled, filled = dice.chance(0.5), dice.randint(2, 10)
    for row, y in enumerate(np.arange(top, sheet.height - height - 4, height)[:12].tolist()):
        for index, column in enumerate(columns):
            left = margin + index * width
            sheet.box((left, y, left + width, y + height))
            if labelled or not row:
                sheet.type(column if index else f"{row + 1}. {column}", left + 1, y + (1 if labelled else -em - 1), em)
            if row < filled and column == "Signature":
                bottom = y + height * dice.uniform(0.85, 1.25)
                fields.sign(sheet, (left + dice.uniform(2, 18), y - dice.uniform(-1, 3), left + width - 1, bottom))
            elif row < filled:
                _fill_in(sheet, column, left + 4, y + height * dice.uniform(0.7, 1), width - 8)


def card(sheet: Sheet) -> None:
    """Specimen signatures, in a grid or on bare paper."""
    dice, margin, columns = sheet.dice, sheet.dice.uniform(4, 14), sheet.dice.pick(1, 2, 2, 3)
    top, height, ruling = dice.uniform(4, 30), dice.uniform(16, 34), dice.pick("grid", "lines", "none")
    if top > 12:
        sheet.type(dice.pick("Signature card", "SPECIMENS", "Account holder"), margin, 4, dice.uniform(3.5, 6))
    width = (sheet.width - 2 * margin) / columns
    for y in np.arange(top, sheet.height - height, height)[: dice.randint(2, 6)].tolist():
        for left in (margin + width * np.arange(columns)).tolist():
            if ruling == "grid":
                sheet.box((left, y, left + width, y + height))
            elif ruling == "lines":
                sheet.line(left + 2, y + 0.8 * height, left + width - 4, y + 0.8 * height)
            fields.sign(sheet, (left + 3, y + 1, left + min(width - 4, 85), y + height * dice.uniform(0.88, 1.02)))


def certificate(sheet: Sheet) -> None:
    dice, width, height = sheet.dice, sheet.width, sheet.height
    if dice.chance(0.7):
        ornaments.security_pattern(sheet)
    ornaments.border(sheet)
    ornaments.emblem(sheet, width / 2 - 10, 10, dice.uniform(12, 25))
    for y in 0.25, 0.4:
        fields.typed_name(sheet, (0.28 * width, y * height, 0.75 * width, y * height + dice.uniform(7, 14)))
    sheet.prose((0.2 * width, 0.52 * height, 0.8 * width, 0.66 * height), dice.uniform(3.5, 5))
    ornaments.stamp(sheet, width * dice.uniform(0.4, 0.6), 0.8 * height)
    for left in dice.pick([0.1], [0.6], [0.1, 0.6]):
        fields.signature_line(sheet, left * width, 0.85 * height, 0.3 * width, 3.2)


def _letterhead(sheet: Sheet, margin: float) -> float:
    dice = sheet.dice
    if dice.chance(0.7):
        ornaments.emblem(sheet, dice.pick(margin, sheet.width / 2 - 10), dice.uniform(6, 16), dice.uniform(9, 26))
    if dice.chance(0.7):
        name = dice.pick("NORTHGATE SUPPLY", "Office of the Registrar", "Lyle & Brandt")
        sheet.type(name, sheet.width * dice.uniform(0.3, 0.55), 14, dice.uniform(4, 8), face=sheet.typefaces.face(dice))
    return dice.uniform(36, 60)


def office_marks(sheet: Sheet) -> None:
    """What a page gathers on its way: a stamp, a date, initials, a note."""
    dice = sheet.dice
    x, y = sheet.width * dice.uniform(0.05, 0.8), dice.pick(dice.uniform(12, 50), sheet.height * dice.random())
    kind = dice.weighted({"none": 4, "stamp": 1, "date": 1, "initials": 1, "note": 2})
    if kind == "stamp":
        ornaments.stamp(sheet, x, y)
    elif kind == "initials":
        sheet.write(sheet.handwriting.initials(dice), (x, y - dice.uniform(5, 9), x + 18, y), Content.WORDS)
    elif kind == "date":
        fields.date(sheet, x, y)
    elif kind == "note":
        width, degrees = dice.pick(35, 70, 130), dice.pick(0, 0, dice.uniform(5, 30))
        for row in range(dice.randint(2, 5) if y > 50 else dice.randint(1, 3)):
            line = tilted(sheet.handwriting.words(dice, width // 25), degrees)
            sheet.write(line, (x, y + 9 * row - 10 - degrees / 2, x + width, y + 9 * row), Content.WORDS)


def _entry(sheet: Sheet, label: str, left: float, y: float, width: float, em: float) -> None:
    start = sheet.type(label, left, y - em, em) + 1 if sheet.dice.chance(0.6) else left
    if start == left:
        sheet.type(label, left, y + 0.6, 0.8 * em)
    sheet.line(start, y, left + width, y)
    if sheet.dice.chance(0.75):
        _fill_in(sheet, label, start + 2, y + sheet.dice.uniform(-1, 1), max(15, left + width - start - 3))


def _fill_in(sheet: Sheet, label: str, left: float, bottom: float, width: float) -> None:
    dice, hand = sheet.dice, sheet.handwriting
    if label == "Date":
        fields.date(sheet, left, bottom, min(width, 42))
    else:
        # A name in a signer's own cursive would be a signature to anybody's eye, so entries are set more plainly.
        sheet.write(
            hand.plain_words(dice, dice.randint(1, 3)),
            (left, bottom - dice.uniform(4, 7), left + width, bottom),
            Content.WORDS,
        )


def _row_of(sheet: Sheet, kind: str, margin: float, y: float, em: float) -> None:
    dice, count = sheet.dice, sheet.dice.randint(1, 3)
    width = (sheet.width - 2 * margin) / count
    for left in (margin + width * np.arange(count)).tolist():
        if kind == "entries":
            _entry(sheet, dice.pick("Name", "Address", "Date", "City", "Telephone"), left, y, width - 5, em)
        elif kind == "comb":
            for x in np.arange(left, left + min(width, 70) - 9, 5).tolist():
                sheet.box((x, y - 6, x + 5, y))
            sheet.write(sheet.handwriting.amount(dice), (left + 1, y - 5.5, left + 45, y), Content.FIGURES)
        else:
            sheet.box((left, y - 4, left + 4, y))
            sheet.prose((left + 6, y - 4, left + width - 4, y + 1), em)
            mark = dice.pick(sheet.handwriting.tick, sheet.handwriting.cross)(dice)
            sheet.write(mark, (left, y - 5, left + 5, y), Content.WORDS)
