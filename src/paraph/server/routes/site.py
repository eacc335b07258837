"""Health, metrics and the files of the web page."""

from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from paraph.server.calls import Reviewer

_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

#: The page's files by their address. They hold no data, and are served without a key.
PAGE_FILES = {
    "/" if file.name == "index.html" else f"/web/{file.name}": file
    for file in files("paraph.server").joinpath("web").iterdir()
    if PurePath(file.name).suffix in _MEDIA_TYPES
}

router = APIRouter(tags=["Operation"])


@router.get("/healthz", openapi_extra={"security": []})
async def health() -> dict[str, str]:
    """Whether the server is up. Needs no key."""
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(call: Reviewer) -> Response:
    """Counts in Prometheus's text format. Role: review."""
    counts = call.service.metrics
    counts.waiting.set(await call.look(call.registry.reviews.count))
    return Response(generate_latest(counts.collectors), media_type=CONTENT_TYPE_LATEST)


@cache
def _content(address: str) -> bytes:
    return PAGE_FILES[address].read_bytes()


async def page(request: Request) -> Response:
    address = request.scope["path"]
    media_type = _MEDIA_TYPES[PurePath(PAGE_FILES[address].name).suffix]
    return Response(_content(address), media_type=media_type)


for _address in PAGE_FILES:
    router.add_api_route(_address, page, include_in_schema=False)
