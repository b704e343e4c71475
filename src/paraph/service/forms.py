"""What clients send. An unknown field is refused, since a misspelt one would otherwise be ignored."""

from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Request, UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from paraph.errors import ParaphError
from paraph.images.limits import MAX_PAGES
from paraph.ink.zone import Zone, parse_zone
from paraph.references import ReferenceImage
from paraph.registry import LARGEST_PAGE, LONGEST_NAME, USUAL_PAGE, printable
from paraph.tables import TableInMemory

ZONE = "`left,top,right,bottom`, in shares of the page or, as `/v1/locate` gives them, in pixels."

FOR_EACH = "Give it once for all the images, or once for each, empty where any will do."

Since = Annotated[
    datetime | None,
    Field(
        gt=datetime(1970, 1, 1, tzinfo=UTC),
        lt=datetime(3000, 1, 1, tzinfo=UTC),
        description="Only cases from this time on. Without a zone, it is the server's.",
    ),
]
PageSize = Annotated[int, Field(ge=1, le=LARGEST_PAGE, description="The most items on a page.")]
PageOrBlank = Annotated[Annotated[int, Field(ge=1, le=MAX_PAGES)] | None, BeforeValidator(lambda text: text or None)]
Amount = str | float
ZoneText = Annotated[str, Field(max_length=200)]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")


class IdSearch(Fields):
    prefix: str = Field("", description="Only IDs that start so.")
    after: str | None = Field(None, description="The `next` of the page before.")
    limit: PageSize = USUAL_PAGE


class Period(Fields):
    since: Since = None


class Place(Fields):
    page: int | None = Field(None, ge=1, le=MAX_PAGES, description="The page to read. By default all are searched.")
    zone: str | None = Field(None, max_length=200, description=f"Where to look: {ZONE}")

    @property
    def sides(self) -> Zone | None:
        return parse_zone(self.zone) if self.zone else None


async def _one_image(request: Request) -> None:
    if len((await request.form()).getlist("image")) > 1:
        raise ParaphError("A request questions one image. Send each in a request of its own.")


ONE_IMAGE = [Depends(_one_image)]


def reference_images(files: list[UploadFile], pages: list[int | None], zones: list[str]) -> list[ReferenceImage]:
    places = zip(_one_each(pages, len(files), "page"), _one_each(zones, len(files), "zone"), strict=True)
    return [
        ReferenceImage(file.file.read(), page, parse_zone(zone) if zone else None, file_name(file))
        for file, (page, zone) in zip(files, places, strict=True)
    ]


def _one_each(values: list[Any], count: int, what: str) -> list[Any]:
    if len(values) not in (0, 1, count):
        raise ParaphError(f"There are {count} references and {len(values)} values for their {what}. {FOR_EACH}")
    return values if len(values) == count else (values or [None]) * count


def table(upload: UploadFile) -> TableInMemory:
    return TableInMemory(file_name(upload), upload.file.read())


def file_name(upload: UploadFile) -> str:
    """A caption and no more: it is never used as a path."""
    return printable(PureWindowsPath(upload.filename or "").name)[:LONGEST_NAME] or "upload"
