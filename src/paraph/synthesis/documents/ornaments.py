"""What printers and offices put on paper besides text: patterns, borders, emblems, bar codes and stamps."""

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.synthesis.documents.coverage import mottled, rescaled, tilted, trimmed
from paraph.synthesis.documents.sheet import Colour, Content, Place, Sheet

STAMP_SIDE = 240  # pixels
STAMP_INKS: tuple[Colour, ...] = (110, 90, 190), (60, 70, 170), (200, 60, 70), (60, 60, 60), (140, 140, 150)


def security_pattern(sheet: Sheet, *, pale: bool = False) -> None:
    """A tint, with guilloches, waves, hatching, a dot screen, microprint or a picture on it."""
    dice = sheet.dice
    if dice.chance(0.7):
        sheet.fill((0, 0, sheet.width, sheet.height), sheet.any_colour(205, 255))
    for _ in range(dice.pick(1, 1, 2)):
        lightest = dice.pick(245, 235, 220, 190)
        colour = sheet.any_colour(200, 235) if pale else sheet.any_colour(lightest - 65, lightest)
        dice.pick(_waves, _waves, _rosette, _fan, _fan, *([] if pale else [_tiles, _tiles, _clouds]))(sheet, colour)


def _waves(sheet: Sheet, colour: Colour) -> None:
    dice, (height, width) = sheet.dice, sheet.text.shape
    along, lines = np.linspace(0, 1, 70), np.linspace(0, 1, int(sheet.height / dice.around(1.4, 0.5)) + 2)[:, None]
    swing, cycles = sheet.px(dice.around(5, 1)), sheet.width / dice.around(60, 0.7)
    spread, start, twist = dice.pick(1.3, 1.3, 0.3), dice.uniform(-0.2, 0.5), dice.uniform(0, 8)
    for side in dice.pick((1,), (1, -1)):
        y = height * (spread * lines + (start if spread < 1 else -0.15))
        y = y + side * swing * np.sin(2 * np.pi * cycles * along + twist * lines)
        sheet.curves(np.stack(np.broadcast_arrays(width * along, y), -1), colour, dice.uniform(0.08, 0.25))


def _rosette(sheet: Sheet, colour: Colour) -> None:
    dice, angle = sheet.dice, np.linspace(0, 2 * np.pi, 160)
    phases = np.linspace(0, 2 * np.pi, dice.randint(6, 24))[:, None]
    radius = sheet.px(dice.uniform(12, 50)) * (
        1 + dice.uniform(0.2, 0.8) * np.sin(dice.randint(3, 12) * angle + phases)
    )
    centre = np.array(sheet.text.shape[::-1]) * [dice.random(), dice.random()]
    sheet.curves(np.stack([1.4 * radius * np.cos(angle), radius * np.sin(angle)], -1) + centre, colour, 0.12)


def _fan(sheet: Sheet, colour: Colour) -> None:
    """Curves that crowd together along their envelope, which a threshold leaves as one smooth stroke."""
    dice, size = sheet.dice, np.array(sheet.text.shape[::-1])
    first, last = dice.generator().uniform(-0.4, 1.4, (2, 3, 2)) * size
    along = np.linspace(0, 1, 40)[:, None]
    blend = np.hstack([(1 - along) ** 2, 2 * along * (1 - along), along**2])
    if dice.chance(0.5):
        last = first + (last - first) * [[0.5], [-0.1], [0.5]]
    sheet.curves(blend @ np.linspace(first, last, dice.randint(12, 70)), colour, dice.uniform(0.08, 0.2))


def _tiles(sheet: Sheet, colour: Colour) -> None:
    dice, (height, width) = sheet.dice, sheet.text.shape
    side = max(3, sheet.px(dice.around(0.9, 0.5)))
    tile = dice.pick(
        lambda: cv2.circle(np.zeros((side, side), np.uint8), (side // 2,) * 2, side // 5, (255,), cv2.FILLED),
        lambda: np.eye(side, dtype=np.uint8)[:: dice.pick(1, -1)] * 255,
        lambda: rescaled(sheet.face.prose(dice, 9), sheet.px(dice.around(1.4, 0.4)) / 45),
        lambda: np.pad(rescaled(sheet.typefaces.symbol(dice), side / 25), side // 2),
    )()
    pattern = np.tile(tile, (height // len(tile) + 1, width // tile.shape[1] + 1))[:height, :width]
    sheet.lay(mottled(pattern, dice, depth=0.6, grain=sheet.px(15)) if dice.chance(0.4) else pattern, 0, 0, colour)


def _clouds(sheet: Sheet, colour: Colour) -> None:
    dice = sheet.dice
    field = dice.noise(sheet.text.shape, max(5, sheet.px(dice.around(8, 0.8)))) * dice.pick(60, 150, 2000)
    sheet.lay(cv2.add(field, (60,), dtype=cv2.CV_8U), 0, 0, colour)


def border(sheet: Sheet) -> None:
    dice, colour, inset = sheet.dice, sheet.any_colour(0, 170), sheet.dice.uniform(0.5, 4)
    depth, dash = dice.uniform(0.6, 3.5), dice.pick(0, 0, 0.7, 1.5)
    if dice.chance(0.35):
        return _chain(sheet, colour, inset, depth)
    for step in np.linspace(inset, inset + depth, dice.randint(1, 7)).tolist():
        sheet.box((step, step, sheet.width - step, sheet.height - step), colour=colour, dash=dash and dash + step / 20)


def _chain(sheet: Sheet, colour: Colour, inset: float, depth: float) -> None:
    link = sheet.typefaces.symbol(sheet.dice)
    link = rescaled(link, sheet.px(depth + 1) / len(link))
    row = np.tile(link, (1, max(sheet.text.shape) // link.shape[1]))
    for y in inset, sheet.height - inset - depth - 1:
        sheet.lay(row, inset, y, colour)
    for x in inset, sheet.width - inset - depth - 1:
        sheet.lay(np.ascontiguousarray(row.T), x, inset, colour)


def emblem(sheet: Sheet, x: float, y: float, side: float) -> None:
    """A symbol, a star, a brush stroke, or a firm's name in a script face."""
    dice = sheet.dice
    if dice.chance(0.25):
        coverage = dice.choice(sheet.typefaces.script).set(dice.pick("Marlowe", "Delta Trust", "Rey & Sons", "Avon"))
        return sheet.fit(coverage, (x, y, x + 3.5 * side, y + side), sheet.toner, Content.PRINT)
    coverage = sheet.typefaces.symbol(dice)
    if dice.chance(0.2) and sheet.width > 120:  # in a close-up it could be a marker's signature
        stroke = sheet.handwriting.initials(dice)
        stroke = np.pad(rescaled(stroke, 120 / len(stroke))[:, :200], 8)
        coverage = cv2.dilate(stroke, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (dice.randint(7, 13),) * 2))
    elif dice.chance(0.35):
        points = dice.randint(3, 14)
        corners = np.exp(1j * np.pi * np.arange(2 * points) / points) * np.tile([78, dice.uniform(25, 70)], points)
        star, inner = np.zeros((160, 160), np.uint8), rescaled(coverage, 70 / max(coverage.shape))
        outline = [np.int32((corners + 80 + 80j).view(float).reshape(-1, 2))]
        cv2.fillPoly(star, outline, (255,)) if dice.chance(0.6) else cv2.polylines(star, outline, True, (255,), 3)
        star[45 : 45 + len(inner), 45 : 45 + inner.shape[1]] ^= inner
        coverage = star
    sheet.fit(
        coverage, (x, y, x + 1.6 * side, y + side), dice.pick(sheet.toner, sheet.any_colour(0, 200)), Content.PRINT
    )


def bar_code(sheet: Sheet, place: Place) -> None:
    dice, width, height = sheet.dice, place[2] - place[0], place[3] - place[1]
    module = dice.uniform(0.25, 0.6)
    shape = int(height / module) + 1, int(width / module) + 1
    bits = dice.noise(shape if dice.chance(0.25) else (1, shape[1]) if width > height else (shape[0], 1)) > 0
    coverage = cv2.resize(bits * np.uint8(255), (sheet.px(width), sheet.px(height)), interpolation=cv2.INTER_NEAREST)
    sheet.lay(coverage, place[0], place[1], sheet.toner, Content.PRINT)


def stamp(sheet: Sheet, x: float, y: float) -> None:
    """Round, oval or oblong, with or without a frame, and at times in the pen's own colour. (x, y) is its middle."""
    dice = sheet.dice
    coverage = _round_stamp(sheet) if dice.chance(0.65) else _oblong_stamp(sheet)
    coverage = tilted(coverage, dice.gauss(0, dice.pick(3, 15, 40)), stretch=dice.pick(1, 1, 1, 1.4))
    coverage = rescaled(coverage, sheet.px(dice.uniform(20, 44)) / max(coverage.shape))
    if dice.chance(0.55):
        coverage = mottled(coverage, dice, depth=dice.uniform(0.1, 0.5), grain=dice.pick(2, 8, 50))
    coverage = cv2.convertScaleAbs(coverage, alpha=dice.pick(1, dice.uniform(0.55, 1)))
    height, width = np.divide(coverage.shape, sheet.density).tolist()
    sheet.lay(coverage, x - width / 2, y - height / 2, dice.pick(sheet.pen, *STAMP_INKS), Content.PRINT)


def _round_stamp(sheet: Sheet) -> Pixels:
    dice, face, radius = sheet.dice, sheet.typefaces.face(sheet.dice), STAMP_SIDE // 2
    band, polar = dice.randint(22, 46), np.zeros((2 * STAMP_SIDE + 160, radius), np.uint8)
    if dice.chance(0.55):
        legend = cv2.resize(face.prose(dice, dice.uniform(14, 24)), (len(polar), band))
        polar[:, radius - 6 - band : radius - 6] = np.rot90(legend, -1)
    flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
    coverage = cv2.warpPolar(polar, (STAMP_SIDE, STAMP_SIDE), (radius, radius), radius, flags)
    thickness = dice.pick(1, 2, 2, 3, 3, 4, 5)
    for ring, likelihood in (radius - 5, 0.9), (radius - 11, 0.25), (radius - 8 - band, 0.7):
        if dice.chance(likelihood):
            cv2.circle(coverage, (radius, radius), ring, (255,), thickness, cv2.LINE_AA)
    middle = sheet.typefaces.symbol(dice) if dice.chance(0.3) else _lines(sheet, dice.randint(1, 3), 5)
    middle = rescaled(middle, dice.uniform(85, 130) / max(middle.shape))
    top, left = ((STAMP_SIDE - side) // 2 for side in middle.shape)
    coverage[top : top + len(middle), left : left + middle.shape[1]] |= middle
    return coverage


def _oblong_stamp(sheet: Sheet) -> Pixels:
    dice = sheet.dice
    coverage = np.pad(_lines(sheet, dice.randint(1, 4), dice.uniform(5, 13)), dice.randint(12, 30))
    if dice.chance(0.55):
        cv2.rectangle(coverage, (4, 4), (coverage.shape[1] - 5, len(coverage) - 5), (255,), dice.randint(2, 6))
    return coverage


def _lines(sheet: Sheet, count: int, ems: float) -> Pixels:
    face, words = sheet.typefaces.face(sheet.dice), ("RECEIVED", "PAID", "COMPANY LTD", "12 MAR 2021", "APPROVED")
    lines = [
        face.prose(sheet.dice, ems) if sheet.dice.chance(0.5) else face.set(sheet.dice.choice(words))
        for _ in range(count)
    ]
    width = max(line.shape[1] for line in lines)
    centred = [
        np.pad(line, [(0, 0), ((width - line.shape[1]) // 2, (width - line.shape[1] + 1) // 2)]) for line in lines
    ]
    return trimmed(np.vstack([line[5:-5] for line in centred]))
