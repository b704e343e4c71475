"""Read a request that carries images, as multipart or as JSON. It is held in memory, and never spooled to disk."""

import base64
import io
import json
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

from fastapi import HTTPException, Request, Response, UploadFile
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

FILE_FIELDS = frozenset({"image", "reference", "form", "table"})
BOX_FIELDS = frozenset({"zone", "box", "reference_zone"})
MAX_JSON_VALUES = 5000
DATA_URL_HEAD = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)
URL_SAFE = bytes.maketrans(b"-_", b"+/")

Field = tuple[str, Any]


class UploadRoute(APIRoute):
    """Its function is written for a form, and gets one whichever way the body came."""

    def get_route_handler(self) -> Callable[[Request], Awaitable[Response]]:  # type: ignore[override]
        handle = super().get_route_handler()

        async def handle_upload(request: Request) -> Response:
            return await handle(_UploadRequest(request.scope, request.receive))

        return handle_upload


class _InMemoryParser(MultiPartParser):
    spool_max_size = sys.maxsize


class _UploadRequest(Request):
    _fields: FormData | None = None

    async def form(self, **limits: Any) -> FormData:  # type: ignore[override]
        if self._fields is None:
            self._fields = _without_blanks(await self._read())
        return self._fields

    async def _read(self) -> FormData:
        media_type = self.headers.get("content-type", "").lower()
        if media_type.startswith("application/json"):
            return await run_in_threadpool(_from_json, b"".join([chunk async for chunk in self.stream()]))
        if not media_type.startswith("multipart/"):
            return await super().form()
        try:
            return await _InMemoryParser(self.headers, self.stream()).parse()
        except MultiPartException as error:
            raise HTTPException(400, error.message) from error


def _without_blanks(form: FormData) -> FormData:
    """Forms send a field that was left empty. Among other values a blank stays, to keep each with its image."""
    given = {name for name, value in form.multi_items() if value != ""}
    return FormData([(name, value) for name, value in form.multi_items() if name in given])


def _from_json(body: bytes) -> FormData:
    if body.count(b",") > MAX_JSON_VALUES:
        raise HTTPException(413, f"The body holds more than {MAX_JSON_VALUES} values. Send each image as one string.")
    try:
        fields = json.loads(body, parse_float=Decimal, parse_constant=str)  # an amount stays exact
    except (ValueError, ArithmeticError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(422, "The body is not a JSON object. See /docs.")
    return FormData([field for name, value in fields.items() for field in _json_fields(name, value)])


def _json_fields(name: str, given: Any) -> Iterator[Field]:
    if name == "fields" and isinstance(given, list):  # in a form, they are JSON text
        yield name, json.dumps(given, default=float)
        return
    for value in given if isinstance(given, list) and not _is_box(name, given) else [given]:
        if value is None:
            yield name, ""
        elif name in FILE_FIELDS:
            yield name, _file(name, value)
        elif isinstance(value, str | int | Decimal):
            yield name, str(value)
        elif _is_box(name, value):
            yield name, ",".join(map(str, value))
        else:
            raise HTTPException(422, f"{name[:50]!r} must be text, a number or a list of those. See /docs.")


def _is_box(name: str, value: Any) -> bool:
    return name in BOX_FIELDS and isinstance(value, list) and all(isinstance(side, int | Decimal) for side in value)


def _file(field: str, value: Any) -> UploadFile:
    name, text = (value.get("name"), value.get("data")) if isinstance(value, dict) else (None, value)
    if isinstance(text, str) and isinstance(name, str | None):
        head = DATA_URL_HEAD.match(text)
        digits = text[head.end() if head else 0 :].encode(errors="replace").translate(URL_SAFE, b" \t\r\n")
        try:
            data = base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
        except ValueError:
            pass
        else:
            return UploadFile(io.BytesIO(data), size=len(data), filename=name)
    raise HTTPException(422, f"{field}: Send the file itself, as base64 or a data URL, since no path or URL is read.")


def describe_json(operations: Iterable[dict[str, Any]], schemas: dict[str, Any]) -> None:
    """Add the JSON twin of each multipart body to an OpenAPI description."""
    text = {"type": "string", "description": "Base64, or a data URL."}
    file = {"anyOf": [text, {"type": "object", "properties": {"name": {"type": "string"}, "data": text}}]}
    for operation in operations:
        content = operation.get("requestBody", {}).get("content", {})
        if form := content.get("multipart/form-data"):
            schema = schemas[form["schema"]["$ref"].rpartition("/")[2]]
            fields = schema["properties"]
            files = {
                name: {"type": "array", "items": file} if fields[name].get("type") == "array" else file
                for name in FILE_FIELDS & fields.keys()
            }
            example = dict.fromkeys(schema["required"], "") | dict.fromkeys({"image"} & fields.keys(), "data:;base64,")
            content["application/json"] = {"schema": schema | {"properties": fields | files}, "example": example}
            for field in fields.values():
                _simplify(field)


def _simplify(field: dict[str, Any]) -> None:
    """A form has no null, with which the API page cannot offer a file. Without an example, it would make one up."""
    field.update(field.pop("anyOf", [{}])[0])
    field["examples"] = [[] if field.get("type") == "array" else ""]
