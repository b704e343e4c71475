"""What a route asks for by annotation: the registry, the caller in a permitted role, and a turn at heavy work."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Header, HTTPException, Request, Security
from fastapi.security import HTTPBearer, SecurityScopes

from paraph.registry import Registry, Role, Token, Workers
from paraph.service.monitoring import Metrics

DRAWING_THREADS = 2


class Context:
    """Reviewers' pictures are drawn in this process, so that they never wait behind a flood of uploads."""

    def __init__(self, registry: Registry, workers: Workers) -> None:
        self.registry, self.workers, self.metrics = registry, workers, Metrics()
        # An upload is copied for a worker only when it is nearly its turn.
        self.scoring = asyncio.Semaphore(workers.count + 2)
        self.drawing = asyncio.Semaphore(DRAWING_THREADS)


class _RoleCheck(HTTPBearer):
    """The gate has found the token. Being a scheme puts each route's roles into the OpenAPI description."""

    async def __call__(self, request: Request, roles: SecurityScopes) -> Token:  # type: ignore[override]
        token: Token = request.state.token
        if token.role not in roles.scopes:
            raise HTTPException(403, f"This takes the role {' or '.join(roles.scopes)}, and yours is {token.role}.")
        return token


_ROLE_CHECK = _RoleCheck(scheme_name="token", description="From `paraph tokens create`.")


def _roles(*roles: Role) -> Any:
    return Security(_ROLE_CHECK, scopes=[role.value for role in roles])


async def _registry(request: Request) -> Registry:
    return request.app.state.context.registry


async def _metrics(request: Request) -> Metrics:
    return request.app.state.context.metrics


async def _scoring_turn(request: Request) -> AsyncIterator[Workers]:
    async with request.app.state.context.scoring:
        yield request.app.state.context.workers


async def _drawing_turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.context.drawing:
        yield


Store = Annotated[Registry, Depends(_registry)]
Meters = Annotated[Metrics, Depends(_metrics)]
Admin = Annotated[Token, _roles(Role.ADMIN)]
Submitter = Annotated[Token, _roles(Role.ADMIN, Role.SUBMITTER)]
Reviewer = Annotated[Token, _roles(Role.ADMIN, Role.REVIEWER)]
Anyone = Annotated[Token, _roles(*Role)]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="A retry with the same key gets the first answer and changes nothing."),
]
Scorers = Annotated[Workers, Depends(_scoring_turn, scope="function")]
DRAWING = [Depends(_drawing_turn, scope="function")]
