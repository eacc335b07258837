"""Reading a request's body into a form, and describing that body in the OpenAPI document."""

import sys
from functools import cache
from typing import Any, TypeVar

from pydantic import ValidationError
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from paraph.server.forms import MAX_FILES, SIGNATURE_SCHEMA, Form, Upload
from paraph.server.limits import too_large
from paraph.server.problems import Refusal, invalid
from paraph.server.settings import MEGABYTE

F = TypeVar("F", bound=Form)

JSON = "application/json"
MULTIPART = "multipart/form-data"

#: Parsed JSON takes many times its size in memory. Larger files go as uploads.
MAX_JSON_BYTES = 16 * MEGABYTE


class _InMemory(MultiPartParser):
    """Keeps signatures out of the temporary folder, which erasure cannot reach."""

    spool_max_size = sys.maxsize


async def read_form(request: Request, form: type[F]) -> F:
    if request.scope["query_string"]:
        raise Refusal(422, "bad_request", "Send this route's fields in the body, not in the URL.")
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        if media_type == MULTIPART:
            return form.model_validate(await _fields(request, _lists(form)))
        text = await _text(request)
        if text and media_type != JSON:
            raise Refusal(415, "unsupported_media_type", f"Send {MULTIPART} or {JSON}.")
        return form.model_validate_json(text or b"{}")
    except ValidationError as error:
        raise invalid(error.errors(include_input=False)) from None
    except MultiPartException as error:
        raise Refusal(400, "bad_request", error.message) from None


async def _text(request: Request) -> bytearray:
    text = bytearray()
    async for chunk in request.stream():
        text += chunk
        if len(text) > MAX_JSON_BYTES:
            raise too_large(MAX_JSON_BYTES)
    return text


async def _fields(request: Request, lists: frozenset[str]) -> dict[str, Any]:
    parser = _InMemory(
        request.headers, request.stream(), max_files=2 * MAX_FILES + 1, max_part_size=MAX_JSON_BYTES
    )
    fields: dict[str, Any] = {}
    for name, part in (await parser.parse()).multi_items():
        value: str | Upload
        if isinstance(part, str):
            value = part
        else:
            with part.file as file:
                value = Upload(file.read(), (part.filename or "")[-100:])
        if name in lists:
            fields.setdefault(name, []).append(value)
        elif name in fields:
            raise Refusal(422, "bad_request", f"{name[:60]}: Give this field only once.")
        else:
            fields[name] = value
    return fields


@cache
def _lists(form: type[Form]) -> frozenset[str]:
    """The fields that a multipart form gives by repeating their name."""
    properties = _multipart_schema(form.model_json_schema())["properties"]
    return frozenset(name for name, field in properties.items() if field.get("type") == "array")


def _multipart_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """The same form with files for signatures, text for boxes, and no nulls."""
    notes = {key: schema[key] for key in ("title", "description") if key in schema}
    if schema.get("anyOf") == SIGNATURE_SCHEMA["anyOf"]:
        return {"type": "string", "format": "binary"} | notes
    if "anyOf" in schema:
        return _multipart_schema(schema["anyOf"][0]) | notes
    if schema.get("items", {}).get("type") == "integer":
        return {"type": "string", "pattern": r"^\d+(,\d+){3}$"} | notes
    if "items" in schema:
        return schema | {"items": _multipart_schema(schema["items"])}
    if "properties" in schema:
        fields = schema["properties"].items()
        return schema | {"properties": {name: _multipart_schema(each) for name, each in fields}}
    return schema


def described(form: type[Form]) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads this form."""
    schema = form.model_json_schema()
    content = {MULTIPART: {"schema": _multipart_schema(schema)}, JSON: {"schema": schema}}
    return {"requestBody": {"required": "required" in schema, "content": content}}
