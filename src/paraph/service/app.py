"""Put the routes behind their guards."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from paraph import __version__
from paraph.reports.page import TEMPLATES
from paraph.service import errors
from paraph.service.context import Context
from paraph.service.gate import Gate
from paraph.service.monitoring import Observer
from paraph.service.reference import reference_page
from paraph.service.routes import cases, review, signers, status, verification
from paraph.service.settings import Address, Limits
from paraph.service.sites import SameSite

STATIC = Path(__file__).parent / "static"


def build_app(context: Context, address: Address, limits: Limits) -> ASGIApp:
    """It speaks HTTP alone: serve it without lifespan events or WebSockets."""
    api = FastAPI(
        title="Paraph",
        version=__version__,
        description="Send a token with each request, as `Authorization: Bearer TOKEN`.",
        docs_url=None,  # FastAPI's own pages load from a CDN
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"model": errors.Problem}, "5XX": {"model": errors.Problem}},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(errors.EXPECTED, errors.answer_expected) | {500: errors.answer_unexpected},
    )
    api.state.context = context
    for routes in verification, signers, cases, review, status:
        api.include_router(routes.router)
    _add_pages(api)
    return Observer(SameSite(Gate(api, context, limits), address), context.metrics)


def _add_pages(api: FastAPI) -> None:
    """They hold no data, so they need no token."""

    @api.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return FileResponse(STATIC / "index.html")

    @api.get("/docs", include_in_schema=False)
    def documentation() -> Response:
        return HTMLResponse(reference_page(api.openapi()))

    @api.get("/static/page.css", include_in_schema=False)
    async def style_of_the_reports() -> Response:
        return FileResponse(TEMPLATES / "page.css")

    api.mount("/static", StaticFiles(directory=STATIC))
