"""What people write on documents: signatures, and the dates, words and crosses that are none."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.images.page import Pixels
from paraph.ink.signature import pen_width
from paraph.synthesis.documents.coverage import in_a_row, mottled, rescaled, tilted, trimmed, wobbled
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.typefaces import Typefaces
from paraph.synthesis.kinematics import trajectory
from paraph.synthesis.letters import CAPITALS, SMALL, Points, strokes_of

# In the notation of `letters`, one unit high. Most figures have several forms.
FIGURES = {
    "0": (".35,1 .02,.6 .2,0 .55,.35 .45,.95 .2,.9", ".3,.8 0,.4 .3,0 .6,.4 .3,.82"),
    "1": (".2,1 .12,0", "0,.65 .3,1! .25,0", "0,.75 .25,1! .22,0 | 0,0 .5,.02"),
    "2": (".02,.75 .3,1 .52,.72 0,0! .6,.04", "0,.8 .35,1 .5,.55 .1,0 0,.2 .3,.15 .65,0"),
    "3": (".03,.85 .35,1 .48,.75 .18,.54! .55,.35 .35,0 0,.12", "0,1 .5,1! .2,.6! .55,.35 .3,0 0,.1"),
    "4": (".15,1 0,.42! .62,.45 | .48,.95 .42,0", ".45,0 .48,1! 0,.32! .68,.34"),
    "5": (".12,.98 .05,.55! .4,.6 .52,.22 .25,0 0,.1 | .12,.97 .62,1", ".58,1 .12,.9 .1,.6 .5,.35 .3,0 0,.08"),
    "6": (".48,1 .1,.6 .05,.12 .35,0 .52,.32 .25,.45 .08,.2",),
    "7": ("0,.95 .55,1! .2,0", "0,.8 .05,1! .55,1! .22,0 | .12,.48 .62,.52"),
    "8": (".5,.88 .25,1 .06,.78 .5,.25 .25,0 .03,.22 .52,.85",),
    "9": (".5,.88 .22,1 0,.7 .25,.55 .52,.92! .42,0", ".5,.85 .2,1 .02,.68 .3,.58 .52,.85! .48,.2 .25,0 0,.1"),
    "/": (".5,1.2 0,-.2", ".25,1.25 .05,-.25", ".6,1.5 .25,.6 0,-.4"),
    "-": ("0,.45 .42,.48",),
    ".": ("0,0 .05,.06",),
    ",": (".1,.1 0,-.2",),
}
FIGURE_HEIGHT = 48  # pixels
MONTHS = "Jan", "Feb", "March", "April", "May", "June", "July", "Aug", "Sept", "Oct", "Nov", "Dec"
NUMBER_WORDS = "one two three four five six seven eight nine ten twenty fifty hundred thousand and only rent for"


@dataclass(frozen=True, eq=False)
class Specimen:
    """A signature's coverage. One that is not `exact` may include scraps of print."""

    coverage: Pixels
    exact: bool = True


class Handwriting:
    """Draws on `sources`, lists of specimens that each get an equal share."""

    def __init__(self, sources: Sequence[Sequence[Specimen]], typefaces: Typefaces) -> None:
        self._sources, self._faces = sources, typefaces.handwriting
        everything = (each.coverage for source in sources for each in source if each.exact)
        # Long, flat signatures are mostly names written out, and pass for any other words.
        self._names = [each for each in everything if each.shape[1] > 3.2 * len(each)]

    def signature(self, dice: Dice) -> Specimen:
        specimen = dice.choice(dice.choice(self._sources))
        coverage = cv2.flip(specimen.coverage, 1) if dice.chance(0.1) else specimen.coverage
        if dice.chance(0.1):
            coverage = _underlined(coverage, dice)
        if dice.chance(0.8):
            degrees = dice.uniform(10, 40) if dice.chance(0.1) else dice.gauss(1, 3)
            coverage = tilted(coverage, degrees, slant=dice.gauss(0, 0.15), stretch=dice.around(1, 0.15))
        return Specimen(coverage, specimen.exact)

    def figures(self, dice: Dice, text: str) -> Pixels:
        if self._faces and dice.chance(0.3):
            return self._from_a_font(dice, text)
        coverage = _lettered([dice.choice(FIGURES[each]) for each in text], dice, gap=dice.uniform(0.08, 0.45))
        return wobbled(coverage, dice, amount=dice.uniform(0.5, 3), wavelength=dice.uniform(12, 30))

    def date(self, dice: Dice) -> Pixels:
        day, month, year = dice.randint(1, 28), dice.randint(1, 12), dice.randint(1970, 2035) % dice.pick(100, 10_000)
        if self._faces and dice.chance(0.15):
            return self._from_a_font(
                dice, dice.pick("{0} {1} {2}", "{1} {0}, {2}").format(day, MONTHS[month - 1], year)
            )
        digits = dice.pick(1, 2)
        return self.figures(dice, dice.choice("///-.").join([f"{day:0{digits}}", f"{month:0{digits}}", f"{year:02}"]))

    def amount(self, dice: Dice) -> Pixels:
        return self.figures(dice, f"{dice.randint(10, 10 ** dice.randint(2, 6)):,}" + dice.pick("", ".00", "/-", ".50"))

    def words(self, dice: Dice, count: int) -> Pixels:
        if self._names and dice.chance(0.5):
            names = dice.choices(self._names, k=(count + 1) // 2)
            return in_a_row([rescaled(name, dice.uniform(70, 90) / len(name)) for name in names], dice.randint(15, 60))
        return self.plain_words(dice, count)

    def plain_words(self, dice: Dice, count: int) -> Pixels:
        text = " ".join(dice.choices(NUMBER_WORDS.split(), k=count))
        if self._faces and dice.chance(0.6):
            return self._from_a_font(dice, dice.pick(str.title, str.title, str.capitalize, str.upper)(text))
        nib = dice.randint(2, 4)
        words = [[SMALL[letter] for letter in word if letter in SMALL] for word in text.split()]
        return in_a_row([_lettered(word, dice, gap=0.15, joined=True, nib=nib) for word in words], dice.randint(30, 70))

    def initials(self, dice: Dice) -> Pixels:
        return _lettered(dice.choices(list(CAPITALS.values()), k=dice.randint(1, 3)), dice, gap=0.05)

    def cross(self, dice: Dice) -> Pixels:
        shape = dice.pick("0,1 .42,.52 .85,0 | .9,1.05 .4,.48 0,0", "0,1 .5,.5 1.1,0 | 0,0 .5,.55 1,1")
        return _lettered([shape], dice, gap=0, height=120)

    def tick(self, dice: Dice) -> Pixels:
        return _lettered(["0,.4 .25,0! .55,.6 1,1.1"], dice, gap=0)

    def _from_a_font(self, dice: Dice, text: str) -> Pixels:
        coverage = rescaled(trimmed(dice.choice(self._faces).set(text)), 2)
        coverage = wobbled(coverage, dice, amount=dice.uniform(2, 4), wavelength=dice.uniform(22, 40))
        return tilted(coverage, dice.gauss(0, 1.5), slant=dice.gauss(0.1, 0.2), stretch=dice.around(1.1, 0.15))


def in_pen(coverage: Pixels, dice: Dice, *, width: float) -> Pixels:
    """With strokes at least `width` pixels wide, and some pen's unevenness."""
    coverage = np.pad(coverage, 3)
    full = max(float(np.percentile(coverage[coverage > 20], 80)), 40) if coverage.max() > 20 else 255
    coverage = cv2.convertScaleAbs(coverage, alpha=dice.uniform(230, 330) / full)
    if (missing := width - pen_width(coverage)) > 0.4:
        coverage = cv2.convertScaleAbs(cv2.GaussianBlur(coverage, (0, 0), min(missing / 2, 1.6)), alpha=1.3 + missing)
    if dice.chance(0.35):
        coverage = mottled(coverage, dice, depth=dice.uniform(0.1, 0.3), grain=dice.pick(1.5, 2, 12, 40))
    return coverage


def drawn(paths: Sequence[Points], thickness: int) -> Pixels:
    """The coverage of a round pen along paths of x + iy, with y downwards."""
    points = np.concatenate(paths)
    corner = complex(points.real.min(), points.imag.min()) - (thickness + 2) * (1 + 1j)
    far = points - corner
    coverage = np.zeros((int(far.imag.max()) + thickness + 3, int(far.real.max()) + thickness + 3), np.uint8)
    lines = [np.rint(16 * (path - corner).view(float).reshape(-1, 2)).astype(np.int32) for path in paths]
    return cv2.polylines(coverage, lines, False, (255,), thickness, cv2.LINE_AA, shift=4)


def _lettered(
    shapes: Sequence[str], dice: Dice, *, gap: float, joined: bool = False, height: float = FIGURE_HEIGHT, nib: int = 0
) -> Pixels:
    rng, slant, width, x = dice.generator(), dice.gauss(0.12, 0.15), dice.around(1.05, 0.18), 0.0
    strokes: list = []
    for shape in shapes:
        size, lift, start = dice.around(1, 0.17), dice.gauss(0, 0.07), x
        for stroke in strokes_of(shape):
            aims = size * (stroke.targets + rng.normal(0, 0.04, (len(stroke.targets), 2)) @ [1, 1j])
            placed = stroke.moved_to(start + width * aims.real + 1j * (aims.imag + lift))
            strokes.append(strokes.pop().joined(placed) if joined and strokes else placed)
            x = max(x, placed.targets.real.max() + gap * dice.around(1, 0.3))
    strokes = [stroke for stroke in strokes if len(stroke.targets) > 1]
    paths = [trajectory(stroke, overlap=dice.uniform(1.6, 2.4), roundness=1) for stroke in strokes]
    return drawn([height * (path + slant * path.imag).conj() for path in paths], nib or dice.randint(1, 3))


def _underlined(coverage: Pixels, dice: Dice) -> Pixels:
    height, width = coverage.shape
    along = np.linspace(dice.uniform(0, 0.3), dice.uniform(0.7, 1), 24)
    sag = dice.gauss(0, 0.025) * np.sin(np.pi * along) + dice.gauss(-0.03, 0.04) * (along - 0.5)
    line = np.column_stack([width * along, height * dice.uniform(0.8, 1.1) + width * sag])
    coverage = np.pad(coverage, [(0, height // 5 + width // 8), (0, 0)])
    thickness = max(1, round(pen_width(coverage)) - 1)
    return trimmed(cv2.polylines(coverage, [np.int32(16 * line)], False, (230,), thickness, cv2.LINE_AA, shift=4))
