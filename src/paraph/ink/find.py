"""Find every signature in a crop, a page or a whole document."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from numbers import Integral
from pathlib import Path

from paraph.errors import ParaphError, UnusableImage
from paraph.images import Document, ImageSource, open_document
from paraph.ink.box import Box
from paraph.ink.networks import Networks
from paraph.ink.quality import MARK, NO_SIGNATURE, UNREADABLE_PAGE, UNSIGNED_CODES
from paraph.ink.reading import Reading
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone, ZoneLike, page_and_zone, zone_sides
from paraph.threads import single_threaded

FOLDER = "ink"
CHEQUE_ASPECTS = 1.9, 2.9
SAME_SIZE = 0.05  # the two sides of one sheet are scanned to within this share of each other
PREVIEW_SIDE = 1500  # pixels; enough to see that a page is unsigned
MAX_FINDINGS = 500


class Extractor:
    """Lifts signatures off documents with the networks in `folder`. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.networks = Networks(folder)

    def signatures(self, source: ImageSource, *, page: int | None = None, zone: ZoneLike | None = None) -> list[Ink]:
        """Every signature, most confident first, or `UnusableImage` if there is none.

        Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page or in pixels.
        The back of a cheque is read only if `page` asks for it.
        """
        (found,) = self.in_fields(source, [(page, zone)])
        if isinstance(found, UnusableImage):
            raise found
        return found

    def any_signatures(self, source: ImageSource, *, page: int | None, zone: ZoneLike | None) -> list[Ink]:
        """As `signatures`, but an unsigned document gives an empty list."""
        try:
            return self.signatures(source, page=page, zone=zone)
        except UnusableImage as error:
            if error.reason.code in UNSIGNED_CODES:
                return []
            raise

    def in_fields(
        self, source: ImageSource, fields: Sequence[tuple[int | None, ZoneLike | None]]
    ) -> list[list[Ink] | UnusableImage]:
        """For each (page, zone), its signatures or why it has none. Only a file that cannot be opened raises."""
        places = [page_and_zone(page, zone) for page, zone in fields]
        if wrong := [page for page, _ in places if not isinstance(page, Integral | None)]:
            raise TypeError(f"A page is a whole number, counted from 1, not {wrong[0]!r}.")
        found: dict[int, list[Ink] | UnusableImage] = {}
        with open_document(source) as document:
            pages = Pages(self.networks, document)
            for index, (page, zone) in sorted(enumerate(places), key=lambda each: each[1][0] or 0):
                try:
                    found[index] = pages.signatures(page, zone)
                except UnusableImage as error:
                    found[index] = error
        return [found[index] for index in range(len(places))]


class Pages:
    """An open document's pages, of which only the latest two stay in memory."""

    def __init__(self, networks: Networks, document: Document) -> None:
        self._networks, self._document = networks, document
        self.reading = lru_cache(maxsize=2)(lambda number: Reading(networks, document.page(number)))

    def signatures(self, page: int | None, zone: Zone | None) -> list[Ink]:
        numbers = self.numbers(page)
        if len(numbers) == 1:
            return self._on_page(numbers[0], zone)
        inks, findings, refusals = [], 0, []
        for number in filter(self._may_be_signed, numbers):
            reading = self.reading(number)
            try:
                inks += self._on_page(number, zone)
            except UnusableImage as error:
                refusals.append(error)
            if (findings := findings + max(1, len(reading.findings))) > MAX_FINDINGS:
                raise UnusableImage(
                    "too_many_signatures", f"The document has over {MAX_FINDINGS} signatures or the like. Give a page."
                )
        if not inks:
            telling = (error for error in refusals if error.reason in (MARK, UNREADABLE_PAGE))
            raise next(telling, UnusableImage(NO_SIGNATURE.code, NO_SIGNATURE.message))
        return sorted(inks, key=lambda ink: -ink.confidence)

    def numbers(self, page: int | None) -> Sequence[int]:
        """The pages to search. Whoever signs the back of a cheque is not the drawer."""
        if page is not None:
            return [page]
        numbers = range(1, self._document.page_count + 1)
        if len(numbers) == 2 and _are_sides_of_a_cheque(*(self.reading(each).page.grey.shape for each in numbers)):
            return [each for each in numbers if self.reading(each).is_printed][:1] or numbers
        return numbers

    def _on_page(self, number: int, zone: Zone | None) -> list[Ink]:
        reading = self.reading(number)
        return reading.signatures(zone and zone_sides(reading.page, zone))

    def _may_be_signed(self, number: int) -> bool:
        if self._document.page_count <= 2:
            return True
        return Reading(self._networks, self._document.page(number, long_side=PREVIEW_SIDE)).may_be_signed


def extractor_for(model: str | os.PathLike[str] | None = None) -> Extractor:
    """The one whose networks lie in the folder `ink` of a model's folder, or else the shipped one."""
    if model is not None and not Path(model).is_dir():
        raise ParaphError(f"There is no model folder {model}.")
    return Extractor(own) if model is not None and (own := Path(model, FOLDER)).is_dir() else _shipped()


@single_threaded()
def locate(
    image: ImageSource,
    *,
    page: int | None = None,
    zone: ZoneLike | None = None,
    model: str | os.PathLike[str] | None = None,
) -> list[Box]:
    """Find the signatures in a crop, a page or a whole document, most confident first.

    Pages count from 1. A `zone` is (left, top, right, bottom), in shares of the page or in pixels.
    Raises `UnusableImage` for content that cannot be read.
    """
    return [Box.of(ink) for ink in extractor_for(model).any_signatures(image, page=page, zone=zone)]


def find_ink(source: ImageSource, *, page: int | None = None, zone: ZoneLike | None = None) -> Ink:
    """The most confident signature, by the shipped networks: for corpora whose images hold one each."""
    return _shipped().signatures(source, page=page, zone=zone)[0]


@cache
def _shipped() -> Extractor:
    return Extractor(Path(__file__).parents[1] / "models" / FOLDER)


def _are_sides_of_a_cheque(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    alike = all(abs(a / b - 1) <= SAME_SIZE for a, b in zip(sorted(first), sorted(second), strict=True))
    return alike and CHEQUE_ASPECTS[0] < max(first) / min(first) < CHEQUE_ASPECTS[1]
