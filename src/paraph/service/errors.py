"""Every failure as a status and one plain message."""

import logging
from dataclasses import dataclass

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from paraph.errors import ParaphError, SeveralHands
from paraph.registry import Conflict, Crashed, NotFound, Role, Unavailable

EXPECTED = (HTTPException, RequestValidationError, ParaphError)
RETRY_SOON = {"Retry-After": "1"}
STATUSES: dict[type, int] = {NotFound: 404, Conflict: 409, Crashed: 500}
MAX_FAULTS = 5

log = logging.getLogger("paraph.service")


@dataclass(frozen=True)
class Problem:
    """`detail` names the cause and the next step. `places` are the pages and boxes of several people's signatures."""

    detail: str
    places: tuple[tuple[int, tuple[int, int, int, int]], ...] = ()


def refusal(error: Exception, role: Role | None = None) -> JSONResponse:
    """The answer to one of the `EXPECTED` errors."""
    if isinstance(error, HTTPException):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"detail": " ".join(map(_fault, error.errors()[:MAX_FAULTS])) + " See /docs."}, 422)
    if isinstance(error, Unavailable):
        log.error("%s", error)
        # The cause names the database's file or host.
        detail = str(error) if role == Role.ADMIN else "The registry cannot be used just now. Try again soon."
        return JSONResponse({"detail": detail}, 503, RETRY_SOON)
    if isinstance(error, SeveralHands):
        return JSONResponse({"detail": str(error), "places": error.places}, 422)
    return JSONResponse({"detail": str(error)}, STATUSES.get(type(error), 422))


async def answer_expected(request: Request, error: Exception) -> JSONResponse:
    token = getattr(request.state, "token", None)
    return refusal(error, token and token.role)


async def answer_unexpected(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": "Paraph failed on this request. Its log has the cause; please report it."}, 500)


def _fault(fault: dict) -> str:
    """Without the input, which may be an image."""
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "request")
    is_text = "Expected UploadFile" in fault["msg"]
    return f"{field[:50]}: {'Upload the file itself, since no path or URL is read' if is_text else fault['msg']}."
