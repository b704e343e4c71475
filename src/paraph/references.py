"""Which signatures of the images offered are a signer's references. Enrolment never guesses."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from paraph.errors import ParaphError, SeveralHands
from paraph.hands import sort_by_hand
from paraph.images import ImageSource, path_of
from paraph.images.folders import images_at
from paraph.ink.zone import ZoneLike
from paraph.model import Model
from paraph.reasons import Reason
from paraph.template import Template

MIN_CARD_SPECIMENS = 3  # of one hand, before a doubtful one may be left out instead of refusing all
MAX_BOXES_NAMED = 12
HOW_TO_CHOOSE = "Give a page or a zone that holds only this signer's; `paraph locate` shows the boxes."


@dataclass(frozen=True, eq=False)
class ReferenceImage:
    """An image or folder of references, where to look in it, and what messages call it."""

    image: ImageSource | Template
    page: int | None = None
    zone: ZoneLike | None = None
    name: str | None = None


@dataclass(frozen=True, eq=False)
class Specimens:
    """The signatures of one hand that an image offers, their names, and what was left out."""

    templates: tuple[Template, ...]
    names: tuple[str, ...]
    warnings: tuple[Reason, ...] = ()


def of_one_hand(model: Model, templates: Sequence[Template], name: str) -> Specimens:
    """The signatures of the document `name`, or `SeveralHands` if they may be different people's."""
    if len(templates) == 1:
        return Specimens(tuple(templates), (name,))
    hands = sort_by_hand(model, templates)
    if hands.different:
        raise _refusal(templates, f"{name} cannot be a reference: it holds signatures by different people")
    if hands.doubtful and len(hands.same) < max(MIN_CARD_SPECIMENS, len(hands.doubtful) + 1):
        raise _refusal(templates, f"{name} cannot be a reference: its signatures may be by different people")
    names = [f"{name}, signature {number}" for number in range(1, len(templates) + 1)]
    advice = "may be by another hand, and was left out. If it is this signer's, enrol it with a zone."
    return Specimens(
        tuple(templates[index] for index in hands.same),
        tuple(names[index] for index in hands.same),
        tuple(Reason("doubtful_specimen", f"{names[i]} ({_place(templates[i])}) {advice}") for i in hands.doubtful),
    )


def offered(
    references: object, names: Sequence[str] | None, page: int | None, zone: ZoneLike | None
) -> list[ReferenceImage]:
    """One for each image, with a name. A page or zone of its own replaces the common one."""
    given = [each if isinstance(each, ReferenceImage) else ReferenceImage(each) for each in one_or_many(references)]
    names = names or [each.name or _name(each.image, number) for number, each in enumerate(given, 1)]
    check_names(names, len(given))
    return [
        ReferenceImage(
            each.image, page if each.page is None else each.page, zone if each.zone is None else each.zone, name
        )
        for each, name in zip(given, names, strict=True)
    ]


def one_or_many(images: object) -> list:
    """A list, of a lone image too, in which each folder has given way to the images directly in it."""
    # Paths, bytes, arrays and files can be iterated, but are not lists of images.
    single = isinstance(images, str | bytes | bytearray | memoryview | np.ndarray) or hasattr(images, "read")
    given = images if isinstance(images, Iterable) and not single else [images]
    return [image for each in given for image in _unfolded(each)]


def check_names(names: Sequence[str], count: int) -> None:
    if isinstance(names, str) or len(names) != count:
        raise ParaphError(f"`names` must be a list of {count}, one for each reference, not {names!r}.")


def _unfolded(image: object) -> list:
    if isinstance(image, ReferenceImage):
        return [replace(image, image=each) for each in _unfolded(image.image)]
    # An empty name would pass for the current folder.
    path = path_of(image) if isinstance(image, str | os.PathLike) and image != "" else None
    return images_at([path]) if path and path.is_dir() else [image]


def _name(image: object, number: int) -> str:
    return os.fspath(image) if isinstance(image, str | os.PathLike) and path_of(image) else f"reference {number}"


def _refusal(templates: Sequence[Template], finding: str) -> SeveralHands:
    boxes = [f"{number}: {_place(each)}" for number, each in enumerate(templates[:MAX_BOXES_NAMED], 1)]
    more = [f"and {len(templates) - len(boxes)} more"] if len(templates) > len(boxes) else []
    places = tuple((each.ink.page, each.ink.box) for each in templates)
    return SeveralHands(f"{finding} ({'; '.join(boxes + more)}). {HOW_TO_CHOOSE}", places)


def _place(template: Template) -> str:
    return f"page {template.ink.page}, pixels {', '.join(map(str, template.ink.box))}"
