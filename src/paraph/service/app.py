"""Put the routes behind their guards."""

import mimetypes
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from paraph import __version__
from paraph.reports.page import TEMPLATES
from paraph.service import errors
from paraph.service.context import Context
from paraph.service.gate import Gate
from paraph.service.monitoring import Observer
from paraph.service.routes import accounts, cases, dashboard, documents, review, signers, status, verification
from paraph.service.settings import Address, Limits
from paraph.service.sites import API_PAGE_HEADERS, SameSite
from paraph.service.uploads import UploadRoute, describe_json

STATIC = Path(__file__).parent / "static"
ROUTERS = (
    verification.router,
    documents.router,
    signers.uploads,
    signers.router,
    accounts.uploads,
    accounts.router,
    cases.router,
    dashboard.router,
    review.router,
    status.router,
)


def build_app(context: Context, address: Address, limits: Limits) -> ASGIApp:
    """It speaks HTTP alone: serve it without lifespan events or WebSockets."""
    api = FastAPI(
        title="Paraph",
        version=__version__,
        description="Send a token with each request, as `Authorization: Bearer TOKEN`.",
        servers=[{"url": "."}],  # a proxy may serve it under a path
        docs_url=None,  # FastAPI's own pages load from a CDN
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"model": errors.Problem}, "5XX": {"model": errors.Problem}},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(errors.EXPECTED, errors.answer_expected) | {500: errors.answer_unexpected},
    )
    api.state.context = context
    for router in ROUTERS:
        api.include_router(router)
    _add_pages(api)
    _describe_json_uploads(api)
    uploads = {route.path for router in ROUTERS for route in router.routes if isinstance(route, UploadRoute)}
    return Observer(SameSite(Gate(api, context, limits, uploads), address), context.metrics)


def _describe_json_uploads(api: FastAPI) -> None:
    describe = api.openapi

    @cache
    def describe_all() -> dict[str, Any]:
        description = describe()
        operations = (operation for path in description["paths"].values() for operation in path.values())
        describe_json(operations, description["components"]["schemas"])
        return description

    api.openapi = describe_all  # type: ignore[method-assign]


def _add_pages(api: FastAPI) -> None:
    """They hold no data, so they need no token."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse to run

    @api.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return FileResponse(STATIC / "index.html")

    @api.get("/docs", include_in_schema=False)
    async def api_page() -> Response:
        return FileResponse(STATIC / "docs.html", headers=API_PAGE_HEADERS)

    @api.get("/static/page.css", include_in_schema=False)
    async def style_of_the_reports() -> Response:
        return FileResponse(TEMPLATES / "page.css")

    api.mount("/static", StaticFiles(directory=STATIC))
    api.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))
