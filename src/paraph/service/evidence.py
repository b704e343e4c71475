"""The pictures that a person compares. They are drawn alike whatever the machine decided."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import degrees

import numpy as np
from PIL import Image

from paraph.decision.copies import overlay
from paraph.errors import UnusableImage
from paraph.explanation import SignatureEvidence
from paraph.images import open_document
from paraph.ink.pose import Pose
from paraph.ink.sides import Sides
from paraph.ink.signature import Ink
from paraph.profile import Profile
from paraph.reports.page import data_uri
from paraph.reports.pictures import MATCH_COLOURS, colour_strokes, scanned_region

MAX_SHOWN, MIN_SHOWN_OF_A_SIGNER = 12, 3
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
    """One page of a document, and its `size` in pixels. `box` is a signature's sides, in shares of the page.

    `picture` is null where an earlier signature of the same answer has brought it.
    """

    page: int
    pages: int
    size: tuple[int, int]
    picture: str | None
    box: tuple[float, ...] | None = None

    def marking(self, box: Sides) -> "Sheet":
        return replace(self, box=tuple(side / size for side, size in zip(box, self.size * 2, strict=True)))


@dataclass(frozen=True, kw_only=True)
class SignaturePictures:
    """Each picture is a data URI, and null if there is nothing to draw.

    `scan` is a close-up of a signature that is small on its page, and `stroke_map` has the frame of `questioned`.
    `reference` is the index of the one to show beside it. If the signature repeats that one, `copy` overlays the two.
    """

    document: Sheet | None
    questioned: Drawing | None = None
    scan: str | None = None
    stroke_map: str | None = None
    field: str | None = None
    reference: int = 0
    copy: str | None = None


@dataclass(frozen=True, kw_only=True)
class Evidence(SignaturePictures):
    """The first signature in reading order, and all the others. `legend` runs from unlike to like."""

    references: tuple[Drawing, ...]
    more_signatures: tuple[SignaturePictures, ...] = ()
    legend: tuple[tuple[int, int, int], ...] = MATCH_COLOURS


@dataclass(frozen=True)
class Compared:
    """A signature, and the signer whose references it was compared with."""

    evidence: SignatureEvidence
    signer: str | None
    field: str | None = None


def draw_evidence(
    image: bytes | None, page: int | None, signatures: Sequence[Compared], profiles: Mapping[str, Profile]
) -> Evidence:
    shown = _shown_references(signatures, profiles)
    references = tuple(
        _drawing((f"{signer}: " if len(profiles) > 1 else "") + profiles[signer].names[index], ink)
        for (signer, index), ink in shown.items()
    )
    if image is None or not signatures:
        return Evidence(references=references, document=None if image is None else _any_sheet(image, page))
    sheets: dict[int, Sheet] = {}
    first, *others = (_pictures(image, each, sheets, shown) for each in signatures)
    return Evidence(**vars(first), references=references, more_signatures=tuple(others))


def draw_sheet(image: bytes, number: int) -> Sheet:
    with open_document(image) as document:
        page, pages = document.page(number), document.page_count
    picture = Image.fromarray(page.grey if page.colour is None else page.colour)
    size = round(picture.width * page.scale), round(picture.height * page.scale)
    picture.thumbnail(LARGEST_SHEET, Image.Resampling.BILINEAR)
    return Sheet(number, pages, size, data_uri(picture, photo=True))


def _shown_references(signatures: Sequence[Compared], profiles: Mapping[str, Profile]) -> dict[tuple[str, int], Ink]:
    """Each signer's latest, and any that was copied, by signer and index."""
    copied = {(each.signer, each.evidence.copied) for each in signatures}
    return {
        (signer, index): template.ink
        for signer, profile in profiles.items()
        for index, template in enumerate(profile.references)
        if len(profile.references) - index <= max(MAX_SHOWN // len(profiles), MIN_SHOWN_OF_A_SIGNER)
        or (signer, index) in copied
    }


def _pictures(
    image: bytes, signature: Compared, sheets: dict[int, Sheet], shown: Mapping[tuple[str, int], Ink]
) -> SignaturePictures:
    ink, match_map, copied = signature.evidence.template.ink, signature.evidence.match_map, signature.evidence.copied
    sheet = replace(sheets[ink.page], picture=None) if ink.page in sheets else draw_sheet(image, ink.page)
    sheets[ink.page] = sheet = sheet.marking(ink.box)
    theirs = (n for n, (signer, index) in enumerate(shown) if signer == signature.signer and copied in (index, None))
    reference = next(theirs, 0)
    return SignaturePictures(
        document=sheet,
        questioned=_drawing("Questioned", ink),
        scan=None if _is_close_up(sheet) else data_uri(scanned_region(image, ink), photo=True),
        stroke_map=None if match_map is None else data_uri(colour_strokes(ink, match_map)),
        field=signature.field,
        reference=reference,
        copy=None if copied is None else data_uri(Image.fromarray(overlay(ink, list(shown.values())[reference]))),
    )


def _is_close_up(sheet: Sheet) -> bool:
    left, top, right, bottom = sheet.box or (0, 0, 1, 1)
    return (right - left) * (bottom - top) >= CLOSE_UP


def _any_sheet(image: bytes, page: int | None) -> Sheet | None:
    """The page that was asked for or, since its absence may be the very fault, the first."""
    for number in dict.fromkeys([page or 1, 1]):
        with suppress(UnusableImage):
            return draw_sheet(image, number)
    return None


def _drawing(name: str, ink: Ink) -> Drawing:
    picture = colour_strokes(ink).convert("L")
    pose = Pose.of(~np.asarray(picture))
    left, top, width, height = (float(side) / pose.radius for side in (*-pose.centre, *picture.size))
    return Drawing(name, data_uri(picture), (left, top, width, height), degrees(pose.skew))
