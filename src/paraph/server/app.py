"""Putting the routes, the gate and the OpenAPI document together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from paraph.registry import Registry
from paraph.server.gate import Gate
from paraph.server.problems import MEDIA_TYPE, Problem, answer_with_problems
from paraph.server.routes import checks, keys, people, reviews, site
from paraph.server.service import Service
from paraph.server.settings import Settings

_PROBLEM = {
    "description": "What went wrong. 503 comes with Retry-After.",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The document, with what the gate adds to every route."""
        document = super().openapi()
        document["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
        return document


def create_app(registry: Registry, settings: Settings | None = None) -> FastAPI:
    """The ASGI application over an open registry."""
    service = Service(registry, settings or Settings())

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        service.start()
        yield
        service.close()

    app = _Api(
        title="Paraph",
        summary="Check handwritten signatures: accept, review or reject.",
        version=version("paraph"),
        lifespan=lifespan,
        responses={"default": _PROBLEM},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # FastAPI's own pages load scripts from other sites, and its telemetry records inputs.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    for module in (checks, reviews, people, keys, site):
        app.include_router(module.router)
    answer_with_problems(app)
    app.add_middleware(Gate, service=service)
    return app
