"""The pictures that a person compares. They are drawn alike whatever the machine decided."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import degrees

import numpy as np
from PIL import Image

from paraph.errors import UnusableImage
from paraph.images import open_document
from paraph.ink.pose import Pose
from paraph.ink.signature import Ink
from paraph.registry import CRASHED, Case, NotFound, Registry, load_templates
from paraph.reports.page import data_uri
from paraph.reports.pictures import MATCH_COLOURS, colour_strokes, scanned_region
from paraph.template import Template
from paraph.verifier import Explanation

MOST_SHOWN, FEWEST_OF_A_SIGNER = 12, 3
LARGEST_SHEET = 2400, 2400
CLOSE_UP = 0.25  # a signature that covers this share of its page needs no closer picture


@dataclass(frozen=True)
class Drawing:
    """Clean ink. `frame` is the picture's left, top, width and height, measured from the ink's centre in
    radii of gyration, so that any two drawings line up. `skew` is in degrees."""

    name: str
    picture: str
    frame: tuple[float, float, float, float]
    skew: float


@dataclass(frozen=True)
class Sheet:
    """One page of a document. `box` is the signature's left, top, right and bottom, in shares of the page."""

    page: int
    pages: int
    picture: str
    box: tuple[float, ...] | None


@dataclass(frozen=True)
class Evidence:
    """Each picture is a data URI, and null if there is nothing to draw.

    `scan` is a close-up of a signature that is small on its page. `stroke_map` has the frame of `questioned`,
    and the colours of `legend` from unlike to like.
    """

    references: tuple[Drawing, ...]
    document: Sheet | None
    questioned: Drawing | None = None
    scan: str | None = None
    stroke_map: str | None = None
    legend: tuple[tuple[int, int, int], ...] = MATCH_COLOURS


def case_evidence(registry: Registry, case: Case) -> Evidence:
    image = explanation = None
    with suppress(NotFound):  # a batch logs rows that have no image, or no known signer
        image = viewable_image(registry, case)
        explanation = None if case.score is None else registry.explain(case)
    return draw_evidence(image, case.page, explanation, _references(registry, case))


def viewable_image(registry: Registry, case: Case) -> bytes:
    if CRASHED in case.reasons:
        raise NotFound(f"The file of case {case.id} has crashed a decoder, so it is not opened here. Download it.")
    return registry.cases.image(case.id)


def draw_evidence(
    image: bytes | None, page: int | None, explanation: Explanation | None, references: Iterable[tuple[str, Template]]
) -> Evidence:
    drawings = tuple(_drawing(name, template.ink) for name, template in references)
    if image is None:
        return Evidence(drawings, None)
    if not (explanation and explanation.questioned):
        return Evidence(drawings, _any_sheet(image, page))
    ink, match_map = explanation.questioned.ink, explanation.match_map
    sheet = draw_sheet(image, ink.page, ink.box)
    return Evidence(
        drawings,
        sheet,
        _drawing("Questioned", ink),
        None if _is_close_up(sheet) else data_uri(scanned_region(image, ink), photo=True),
        None if match_map is None else data_uri(colour_strokes(ink, match_map)),
    )


def draw_sheet(image: bytes, number: int, box: tuple[int, int, int, int] | None = None) -> Sheet:
    with open_document(image) as document:
        page, pages = document.page(number), document.page_count
    picture = Image.fromarray(page.grey if page.colour is None else page.colour)
    shares = box and tuple(side / page.scale / size for side, size in zip(box, picture.size * 2, strict=True))
    picture.thumbnail(LARGEST_SHEET, Image.Resampling.BILINEAR)
    return Sheet(number, pages, data_uri(picture, photo=True), shares)


def _is_close_up(sheet: Sheet) -> bool:
    left, top, right, bottom = sheet.box or (0, 0, 1, 1)
    return (right - left) * (bottom - top) >= CLOSE_UP


def _any_sheet(image: bytes, page: int | None) -> Sheet | None:
    """The page that was asked for or, since its absence may be the very fault, the first."""
    for number in dict.fromkeys([page or 1, 1]):
        with suppress(UnusableImage):
            return draw_sheet(image, number)
    return None


def _references(registry: Registry, case: Case) -> Iterator[tuple[str, Template]]:
    """The latest of those that were used and then, on a joint account, of the other holders'."""
    for signer in sorted(case.signers, key=lambda each: each != case.signer):
        ids = case.reference_ids if signer == case.signer else _active(registry, signer)
        latest = ids[-max(MOST_SHOWN // len(case.signers), FEWEST_OF_A_SIGNER) :]
        for name, template in load_templates(registry.verifier, latest, registry.templates):
            yield f"{signer}: {name}" if len(case.signers) > 1 else name, template


def _active(registry: Registry, signer: str) -> tuple[int, ...]:
    try:
        return tuple(each.id for each in registry.signers.get(signer).active)
    except NotFound:
        return ()


def _drawing(name: str, ink: Ink) -> Drawing:
    picture = colour_strokes(ink).convert("L")
    pose = Pose.of(~np.asarray(picture))
    left, top, width, height = (float(side) / pose.radius for side in (*-pose.centre, *picture.size))
    return Drawing(name, data_uri(picture), (left, top, width, height), degrees(pose.skew))
