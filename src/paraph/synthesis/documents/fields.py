"""The places where people sign and write, and how they fill them in."""

from paraph.synthesis.documents import ornaments
from paraph.synthesis.documents.coverage import tilted
from paraph.synthesis.documents.sheet import PENS, Content, Entry, Place, Sheet
from paraph.synthesis.names import invent_name

CAPTIONS = (
    "Signature",
    "Authorized Signature",
    "SIGNATURE OF APPLICANT",
    "Please sign above",
    "Signed",
    "Unterschrift",
    "Firma del titular",
    "Witness",
    "Sign here",
    "Authorised Signatory",
    "Voter's signature (required)",
)
NAMES = (
    "John R. Alder",
    "Mary Whitlock",
    "P. K. Varma",
    "Helga Brandt",
    "ROBERT T. LYLE",
    "Ana Quiroga, Ph.D.",
    "Li Fang",
)
TITLES = "Vice President", "Managing Director", "Secretary", "Manager, Public Affairs", "For Northgate Supply Ltd"
CLOSINGS = "Sincerely,", "Very truly yours,", "Yours sincerely,", "Kind regards,", "Cordially,", "Approved by:"
UNSIGNED_SHARE, MARKED_SHARE, TYPED_SHARE = 0.1, 0.04, 0.03


def sign(sheet: Sheet, place: Place) -> Place:
    """Fill a place for a signature as people do: mostly with one, at times with a cross, a typed name or nothing."""
    dice, (left, top, right, bottom) = sheet.dice, place
    if dice.chance(UNSIGNED_SHARE):
        return place
    pen, height = dice.pick(sheet.pen, dice.weighted(PENS)), bottom - top
    if dice.chance(MARKED_SHARE):
        place = left, bottom - min(height, dice.uniform(7, 15)), right, bottom
        return sheet.write(sheet.handwriting.cross(dice), place, Content.MARK, pen=pen)
    if dice.chance(TYPED_SHARE):
        typed_name(sheet, (left, bottom - min(height, dice.uniform(5, 11)), right, bottom))
        return place
    return signature(sheet, place)


def signature(sheet: Sheet, place: Place) -> Place:
    dice, (left, top, right, bottom) = sheet.dice, place
    specimen, size = sheet.handwriting.signature(dice), dice.pick(1, dice.uniform(0.55, 1))
    # Round signatures overflow a low field rather than shrink to it.
    overflow = dice.uniform(0, 0.3) * (bottom - top) * (specimen.coverage.shape[1] < 2 * len(specimen.coverage))
    place = left, bottom - size * (bottom - top) - overflow, left + size * (right - left), bottom + overflow / 2
    slack, count = (1 - size) * (right - left) * dice.random(), len(sheet.entries)
    place = place[0] + slack, place[1], place[2] + slack, place[3]
    used = sheet.write(specimen.coverage, place, Content.SIGNATURE, pen=dice.pick(sheet.pen, dice.weighted(PENS)))
    if not specimen.exact and len(sheet.entries) > count:
        sheet.entries[-1] = Entry(Content.SIGNATURE, sheet.entries[-1].box)
    return used


def typed_name(sheet: Sheet, place: Place) -> None:
    dice = sheet.dice
    face = dice.choice(sheet.typefaces.script) if dice.chance(0.6) else sheet.typefaces.face(dice)
    name = dice.pick(" ".join(invent_name(dice.generator())), dice.choice(NAMES + CAPTIONS))
    em = min(160, max(16, sheet.px(place[3] - place[1])))
    coverage = face.set(dice.pick("", "", "", "/s/ ") + name, em // 8 * 8)
    if dice.chance(0.4):  # or else a tilt alone would pass for handwriting
        coverage = tilted(coverage, dice.gauss(0, 12))
    sheet.fit(coverage, place, dice.pick(sheet.toner, sheet.pen), Content.PRINT)


def date(sheet: Sheet, left: float, bottom: float, width: float = 38) -> None:
    place = left, bottom - sheet.dice.uniform(5, 12), left + width, bottom
    sheet.write(sheet.handwriting.date(sheet.dice), place, Content.FIGURES)


def words(sheet: Sheet, left: float, bottom: float, width: float, count: int = 2) -> None:
    place = left, bottom - sheet.dice.uniform(4.5, 11), left + width, bottom
    sheet.write(sheet.handwriting.words(sheet.dice, count), place, Content.WORDS)


def signature_line(sheet: Sheet, left: float, y: float, width: float, em: float, *, height: float = 0) -> None:
    """A line or a box with its caption, signed. `y` is the line's height."""
    dice, height = sheet.dice, height or sheet.dice.uniform(10, 22)
    caption, start = dice.choice(CAPTIONS), left
    if dice.chance(0.25):
        start = min(sheet.type(dice.pick("Signature:", "By:", "Signed", "X"), left, y - em, em), left + width / 3)
    elif dice.chance(0.85):
        sheet.type(
            dice.pick(caption, dice.choice(NAMES)), left + dice.pick(0, width / 4), y + dice.uniform(0.4, 1.5), em
        )
    if dice.chance(0.2):
        sheet.box((left - 1, y - height, left + width, y))
    if dice.chance(0.9):
        sheet.line(start, y, left + width, y, dash=dice.pick(0, 0, 0, 0, 0.8, 2))
    if dice.chance(0.25):
        start = _sign_here(sheet, start, y)
    low = dice.uniform(-0.12, 0.35) * height
    sign(sheet, (start + dice.uniform(-1, 4), y + low - height, max(left + width, start + 25), y + low))
    if dice.chance(0.1):
        ornaments.stamp(sheet, left + width * dice.uniform(0.1, 1.1), y - dice.uniform(-5, 15))


def closing(sheet: Sheet, left: float, top: float, em: float) -> None:
    """The end of a letter, whose signature runs into the lines above and below it."""
    dice, gap = sheet.dice, sheet.dice.uniform(9, 20)
    sheet.type(dice.choice(CLOSINGS), left, top, em)
    for row, text in enumerate([dice.choice(NAMES), dice.choice(TITLES), dice.choice(TITLES)][: dice.randint(1, 3)]):
        sheet.type(text, left, top + em + gap + 1.25 * em * row, em)
    bottom, start = top + em + gap + dice.uniform(-2, 7), left + dice.uniform(-8, 6)
    sign(sheet, (start, bottom - gap - dice.uniform(-1, 9), start + dice.uniform(45, 80), bottom))
    if dice.chance(0.3):
        ornaments.stamp(sheet, left + dice.uniform(5, 65), top + dice.uniform(0, 22))


def _sign_here(sheet: Sheet, left: float, y: float) -> float:
    dice, side = sheet.dice, sheet.dice.uniform(3.5, 8)
    if dice.chance(0.7):
        return sheet.type("X", left, y - side, side, face=sheet.typefaces.face(dice, "latin"))
    sheet.write(sheet.handwriting.cross(dice), (left - 2, y - 4.5, left + 3, y), Content.WORDS)
    return left + 4
