"""What clients send. An unknown field is refused, since a misspelt one would otherwise be ignored."""

from datetime import UTC, datetime
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import Depends, Request, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from paraph.errors import ParaphError
from paraph.images.limits import MOST_PAGES
from paraph.ink.zone import Zone, parse_zone
from paraph.registry import LARGEST_PAGE, LONGEST_NAME, printable

ZONE = "`left,top,right,bottom`, in shares of the page or, as `/v1/locate` gives them, in pixels."

Since = Annotated[
    datetime | None,
    Field(
        gt=datetime(1970, 1, 1, tzinfo=UTC),
        lt=datetime(3000, 1, 1, tzinfo=UTC),
        description="Only cases from this time on. Without a zone, it is the server's.",
    ),
]
PageSize = Annotated[int, Field(ge=1, le=LARGEST_PAGE, description="The most items on a page.")]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Place(Fields):
    page: int | None = Field(None, ge=1, le=MOST_PAGES, description="The page to read. By default all are searched.")
    zone: str | None = Field(None, max_length=200, description=f"Where to look: {ZONE}")

    @property
    def sides(self) -> Zone | None:
        return parse_zone(self.zone) if self.zone else None


async def _one_image(request: Request) -> None:
    if len((await request.form()).getlist("image")) > 1:
        raise ParaphError("A request questions one image. Send each in a request of its own.")


ONE_IMAGE = [Depends(_one_image)]


def file_name(upload: UploadFile) -> str:
    """A caption and no more: it is never used as a path."""
    return printable(PureWindowsPath(upload.filename or "").name)[:LONGEST_NAME] or "upload"
