"""Look into a document. Nothing is stored."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, File, UploadFile
from pydantic import Field

import paraph
from paraph.ink.box import Box
from paraph.ink.zone import Zone
from paraph.registry import MAX_CANDIDATES, Candidate, Registry
from paraph.service.context import Admin, Scorers, Submitter
from paraph.service.evidence import Sheet, draw_sheet
from paraph.service.forms import ONE_IMAGE, Place
from paraph.service.uploads import UploadRoute

router = APIRouter(prefix="/v1", tags=["Documents"], route_class=UploadRoute, dependencies=ONE_IMAGE)


class Document(Place):
    image: UploadFile = Field(description="A crop, a page or a whole document.")


class Search(Document):
    picture: bool = Field(False, description="Also draw the page: the one asked for, or else the best box's.")


class Unknown(Document):
    limit: int = Field(5, ge=1, le=MAX_CANDIDATES, description="How many signers to list.")


@dataclass(frozen=True)
class Located:
    """The most confident box comes first. Its sides, in pixels, work as a `zone`."""

    boxes: tuple[Box, ...]
    sheet: Sheet | None


@router.post("/locate")
def locate(search: Annotated[Search, File()], _: Submitter, workers: Scorers) -> Located:
    """Find the signatures in a document."""
    return workers.run(_locate, search.image.file.read(), search.page, search.sides, search.picture)


@router.post("/identify")
def identify(unknown: Annotated[Unknown, File()], _: Admin, workers: Scorers) -> list[Candidate]:
    """The signers likeliest to have signed, best first. Someone is always first, so go by `matches`."""
    image = unknown.image.file.read()
    return workers.run(Registry.identify, image, page=unknown.page, zone=unknown.sides, limit=unknown.limit)


def _locate(_: Registry, image: bytes, page: int | None, zone: Zone | None, picture: bool) -> Located:
    boxes = tuple(paraph.locate(image, page=page, zone=zone))
    return Located(boxes, draw_sheet(image, page or (boxes[0].page if boxes else 1)) if picture else None)
