"""Send a file so that a browser saves it and never runs it."""

from collections.abc import Iterable

from fastapi.responses import StreamingResponse

from paraph.registry import suffix_of

ANY_FILE = "application/octet-stream"


def download(chunks: Iterable[bytes], name: str, media_type: str = ANY_FILE) -> StreamingResponse:
    """`name` must be Paraph's own, and hold no client's text."""
    return StreamingResponse(chunks, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


def download_original(data: bytes, stem: str) -> StreamingResponse:
    return download([data], stem + suffix_of(data))


def described(media_type: str = ANY_FILE) -> dict:
    """A route's arguments that tell OpenAPI of such a file."""
    return {"response_class": StreamingResponse, "responses": {200: {"content": {media_type: {}}}}}
