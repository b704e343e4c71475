"""Generated letters, forms, cheques and ballot envelopes, in pixels of a sheet."""

import numpy as np

from paraph.training.locator.marks import Marks, pick
from paraph.training.locator.sheet import SIDE, Pen, Sheet

PAGE_WIDTH = 860


def generated_sheet(marks: Marks, rng: np.random.Generator) -> Sheet:
    layout = pick(rng, [_letter, _letter, _minutes, _form, _form, _cheque, _cheque, _cheque, _envelope, _specimens])
    shape = (rng.integers(480, 560), SIDE) if layout in (_cheque, _envelope) else (SIDE, PAGE_WIDTH)
    pen = Pen(Sheet(np.zeros(shape, np.uint8)), marks, rng)
    layout(pen)
    if rng.random() < 0.25:
        x, y = pick(rng, pen.sheet.boxes)[2:] if pen.sheet.boxes else (400, 400)
        pen.stamp(x + rng.normal(0, 90), y + rng.normal(-30, 90))
    if rng.random() < 0.3:
        pen.scribble(*rng.uniform(0, pen.sheet.dark.shape[::-1]))
    return pen.sheet


def signed_anew(sheet: Sheet, marks: Marks, rng: np.random.Generator) -> Sheet:
    """A real page with other signatures in the places of its own."""
    pen = Pen(Sheet(sheet.dark.copy()), marks, rng)
    for left, top, right, bottom in np.array(sheet.boxes, int).reshape(-1, 4):
        pen.sheet.dark[max(0, top - 3) : bottom + 3, max(0, left - 3) : right + 3] = 0
    for left, top, right, bottom in sheet.boxes:
        size = rng.uniform(0.55, 1.3)
        pen.sign(left, bottom - 8, (right - left) * size, (bottom - top) * size * rng.uniform(1, 1.5))
    if rng.random() < 0.5:
        pen.note(rng.uniform(0, 0.8) * sheet.dark.shape[1], rng.uniform(0.1, 1) * len(sheet.dark))
    return pen.sheet


def signed_by_many(sheet: Sheet, marks: Marks, rng: np.random.Generator) -> Sheet:
    """The upper part of a real page, above columns of signatures."""
    end = max(0, int(min([0.6 * len(sheet.dark), *(top - 3 for _, top, _, _ in sheet.boxes)])))
    pen = Pen(Sheet(sheet.dark.copy()), marks, rng)
    pen.sheet.dark[end:] = 0
    _signature_columns(pen, end, rng.uniform(14, 22))
    return pen.sheet


def _minutes(pen: Pen) -> None:
    size = pen.rng.uniform(14, 23)
    _signature_columns(pen, pen.text(90, pen.rng.uniform(100, 400), 680, size, lines=6), size)


def _letter(pen: Pen) -> None:
    between, size = pen.rng.uniform, pen.rng.uniform(14, 25)
    pen.heading(between(60, 400), between(70, 120))
    y, end = pen.text(90, 150, 220, size, lines=3) + size, between(350, 850)
    while y < end:
        y = pen.text(90, y, 680, size, lines=int(pen.rng.integers(1, 5))) + size
    columns: list[list[float]] = [[between(80, 520)], [between(80, 520)], [80, 480]]
    for x in pick(pen.rng, columns):
        if pen.rng.random() < 0.6:
            pen.label(pen.marks.closings, x, y + size, size)
        _signature_field(pen, x, y + between(70, 170), between(140, 340), size)
    if pen.rng.random() < 0.6:
        pen.note(between(250, 650), between(120, 300))


def _form(pen: Pen) -> None:
    between, size, boxed = pen.rng.uniform, pen.rng.uniform(14, 24), pen.rng.random() < 0.4
    pen.heading(between(60, 400), 80)
    y, end = 100.0, between(500, 950)
    while y < end:
        if pen.rng.random() < 0.25:
            y = pen.text(70, y + 15, 720, size, lines=int(pen.rng.integers(1, 5)))
        y += between(42, 65)
        for left, right in pick(pen.rng, [[(70, 790)], [(70, 470), (490, 790)]]):
            _filled_field(pen, left, right, y, size, 40 if boxed else 0)
    y += between(90, 150)
    _signature_field(pen, between(70, 190), y, between(170, 320), size)
    if pen.rng.random() < 0.75:
        start = pen.label(pen.marks.labels, 540, y, size)
        pen.rule(start, 820, y)
        pen.figures(start + 10, y, between(28, 48))
    else:
        _signature_field(pen, 550, y, between(150, 270), size)
    pen.text(70, y + between(50, 120), 720, 0.8 * size, lines=int(pen.rng.integers(4)))


def _cheque(pen: Pen) -> None:
    between, size, height = pen.rng.uniform, pen.rng.uniform(17, 28), len(pen.sheet.dark)
    pen.heading(between(30, 120), between(55, 85))
    pen.text(between(350, 480), 10, 330, 0.85 * size, lines=3)
    pen.rule(860, 1120, 72, box_height=pick(pen.rng, [0, 42]))
    pen.figures(between(860, 920), 66, between(35, 55))
    y = between(125, 175)
    for right in between(780, 1000), between(750, 1100):
        start = pen.label(pen.marks.labels, between(30, 60), y, size)
        pen.rule(start, right, y)
        pen.write(start + between(10, 130), y - between(0, 8), between(380, 680), between(36, 64))
        pen.text(right - 60, y - 1.2 * size, 150, size)
        y += between(48, 70)
    amount = y - between(20, 110)
    pen.rule(850, 1120, amount, box_height=52)
    pen.figures(between(860, 920), amount - 6, between(38, 62))
    pen.label(pen.marks.codes, between(60, 200), y + 15, between(22, 42))
    pen.text(between(40, 300), y + 30, 330, size, lines=2)
    if pen.rng.random() < 0.4:
        _filled_field(pen, 40, 500, height - 90, size, 0)
    pen.label(pen.marks.codes, between(150, 400), height - 20, between(30, 42))
    _signature_field(pen, between(700, 930), height - between(85, 135), between(120, 330), 0.8 * size)


def _envelope(pen: Pen) -> None:
    between, size = pen.rng.uniform, pen.rng.uniform(16, 26)
    pen.heading(between(40, 600), 70)
    left = between(40, 380)
    y = pen.text(left, 85, between(500, 720), size, lines=int(pen.rng.integers(2, 6))) + between(100, 140)
    _signature_field(pen, left + 60, y, between(220, 440), size)
    pen.figures(left + between(560, 640), y, between(35, 55))
    for row in 1, 2:
        _filled_field(pen, left, left + 700, y + 20 + 60 * row, size, 0)
    for x in np.cumsum(pen.rng.integers(3, 9, 40)) + between(20, 850):
        pen.rule(x, x + 1, len(pen.sheet.dark) - 10, box_height=35)


def _specimens(pen: Pen) -> None:
    between = pen.rng.uniform
    for place in pen.rng.permutation(10)[: pen.rng.integers(1, 7)]:
        pen.sign(30 + 420 * (place % 2) + between(0, 40), 190 + 215 * (place // 2), between(120, 370), 160)


def _signature_columns(pen: Pen, top: float, size: float) -> None:
    """Lines so close that the signatures on them may touch, each perhaps with a typed name and a date."""
    between, chance = pen.rng.uniform, pen.rng.random
    width, pitch, room = between(150, 330), between(34, 85), pen.sheet.dark.shape[1]
    is_ruled, is_named, is_dated, has_by = chance(4) < (0.7, 0.65, 0.2, 0.2)
    lefts = [between(50, 100), between(130, 190) + width] if chance() < 0.4 else [between(50, max(60, room - 380))]
    for x in lefts:
        for y in np.arange(top + between(60, 90), len(pen.sheet.dark) - 20, pitch)[: pen.rng.integers(2, 7)]:
            if is_ruled:
                pen.rule(x, x + width, y)
            if is_named and pitch > 2.2 * size:
                pen.text(x, y, width * between(0.45, 0.9), size, lines=1 + (pitch > 65 and chance() < 0.5))
            if has_by:
                pen.text(x - 45, y - size, 40, size)
            if is_dated and len(lefts) == 1:
                pen.figures(x + width + between(15, 60), y, between(26, 42))
            if chance() < 0.92:
                height = min(80, pitch * between(0.75, 1.25))
                pen.sign(x + between(-10, 30), y - between(0, 6), width * between(0.7, 1.1), height)


def _filled_field(pen: Pen, left: float, right: float, y: float, size: float, box_height: float) -> None:
    start = pen.label(pen.marks.labels, left + 4, y - 2, size) + pen.rng.uniform(8, 40)
    pen.rule(left if box_height else start, right, y, box_height=box_height)
    filling, height = pen.rng.random(), pen.rng.uniform(26, 46)
    if filling < 0.55:
        pen.write(start, y - 3, (right - start) * pen.rng.uniform(0.7, 1), height)
    elif filling < 0.75:
        pen.figures(start, y - 3, height)
    elif filling < 0.85:
        pen.text(start, y - 1.3 * size, 200, size)


def _signature_field(pen: Pen, x: float, y: float, width: float, size: float) -> None:
    """A line, a box or neither, with a caption or a typed name. One in ten is left unsigned."""
    between, chance = pen.rng.uniform, pen.rng.random
    height = width * between(0.3, 0.55)
    if chance() < 0.65:
        pen.rule(x - between(0, 50), x + width + between(0, 70), y, box_height=pick(pen.rng, [0, 0, 0.9 * height]))
    if (caption := chance()) < 0.4:
        pen.label(pen.marks.captions, x + between(0, 60), y + 1.2 * size, size)
    elif caption < 0.6:
        pen.label(pen.marks.captions, x - 110, y, size)
    elif caption < 0.9:
        pen.text(x, y, between(100, 220), size, lines=int(pen.rng.integers(1, 3)))
    if chance() < 0.9:
        pen.sign(x, y - between(0, 12), width, height)
