from dataclasses import dataclass

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from paraph.registry import Token
from paraph.service.context import Anyone, Meters, Store, Submitter
from paraph.service.downloads import described

router = APIRouter(prefix="/v1", tags=["Status"])


@dataclass(frozen=True)
class Health:
    status: str


@router.get("/health")
def get_health(store: Store) -> Health:
    """Status 200 while the registry can be read, and else 503."""
    store.signers.list(limit=1)
    return Health("ok")


@router.get("/metrics", **described("text/plain"))
def get_metrics(_: Submitter, store: Store, meters: Meters) -> Response:
    """Metrics for Prometheus, counted since this process started."""
    meters.backlog.set(store.queue.backlog())
    return Response(generate_latest(meters.all), media_type=CONTENT_TYPE_LATEST)


@router.get("/me")
async def get_caller(caller: Anyone) -> Token:
    """The name and role of your token."""
    return caller
