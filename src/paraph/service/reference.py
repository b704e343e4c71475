"""The OpenAPI description as a page that needs no script and no network."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from paraph.reports.page import render_page

Json = dict[str, Any]
TEMPLATE = Path(__file__).parent / "templates" / "reference.html"


def reference_page(description: Json) -> str:
    schemas, groups = description["components"]["schemas"], defaultdict(list)
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append(_operation(method.upper(), path, operation, schemas))
    bodies = {operation["body"] for group in groups.values() for operation in group}
    types = {
        name: {
            "text": _prose(schema),
            "fields": {key: _type(each, schemas) for key, each in schema["properties"].items()},
        }
        for name, schema in schemas.items()
        if name not in bodies and "properties" in schema
    }
    return render_page(TEMPLATE, introduction=_prose(description["info"]), groups=groups, types=types)


def _operation(method: str, path: str, operation: Json, schemas: Json) -> Json:
    inputs = [
        (each["name"], each["in"], _type(each["schema"], schemas), each["required"], _prose(each))
        for each in operation.get("parameters", ())
    ]
    body = None
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        schema = schemas[body := _name(content["schema"])]
        place = "JSON" if media_type.endswith("json") else "form"
        inputs += [
            (name, place, _type(field, schemas), name in schema.get("required", ()), _prose(field))
            for name, field in schema["properties"].items()
        ]
    status, response = min(operation["responses"].items())
    answers = [
        _type(content["schema"], schemas) if content.get("schema") else media_type
        for media_type, content in response.get("content", {}).items()
    ]
    return {
        "id": operation["operationId"],
        "method": method,
        "path": path,
        "roles": [role for option in operation.get("security", ()) for role in option["token"]],
        "text": _prose(operation),
        "inputs": inputs,
        "body": body,
        "status": status,
        "answers": answers,
    }


def _type(schema: Json, schemas: Json) -> str:
    if "$ref" in schema:
        name = _name(schema)
        choices = schemas[name].get("enum")
        return " | ".join(choices) if choices else Markup('<a href="#{0}">{0}</a>').format(name)
    if "anyOf" in schema:
        return Markup(" | ").join(_type(each, schemas) for each in schema["anyOf"])
    if "prefixItems" in schema:
        return Markup("[{}]").format(Markup(", ").join(_type(each, schemas) for each in schema["prefixItems"]))
    if "items" in schema:
        return Markup("list of {}").format(_type(schema["items"], schemas))
    is_file = "contentMediaType" in schema or schema.get("format") == "binary"
    return "file" if is_file else schema.get("format") or schema.get("type", "any")


def _name(schema: Json) -> str:
    return schema["$ref"].rpartition("/")[2]


def _prose(described: Json) -> Markup:
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(described.get("description", "")))))
