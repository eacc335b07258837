"""Every error as application/problem+json (RFC 9457)."""

import logging
import traceback
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from paraph import errors

MEDIA_TYPE = "application/problem+json"
RETRY_SOON = {"Retry-After": "1"}

log = logging.getLogger("paraph.server")

# The first class that an error belongs to gives its status and code.
_LIBRARY_ERRORS: tuple[tuple[type[errors.ParaphError], int, str], ...] = (
    (errors.TooLarge, 413, "too_large"),
    (errors.NoSignature, 422, "no_signature"),
    (errors.NotFound, 404, "not_found"),
    (errors.Conflict, 409, "conflict"),
    (errors.ParaphError, 422, "bad_input"),
)


class Problem(BaseModel):
    """What went wrong."""

    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="One sentence for a person.")


class Refusal(Exception):
    """The server will not carry out a request."""

    def __init__(
        self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.headers = status, code, headers

    def response(self) -> Response:
        # A detail may quote the caller's text, which need not be valid Unicode.
        detail = str(self).encode(errors="replace").decode()
        title = HTTPStatus(self.status).phrase
        problem = Problem(title=title, status=self.status, code=self.code, detail=detail)
        return Response(problem.model_dump_json(), self.status, self.headers, MEDIA_TYPE)


def busy() -> Refusal:
    return Refusal(503, "busy", "The server is busy. Try again shortly.", RETRY_SOON)


def invalid(faults: Sequence[Mapping[str, Any]]) -> Refusal:
    """Name the fields that Pydantic turned down, without repeating their values."""
    lines = []
    for fault in faults[:5]:
        place = ".".join(str(part)[:60] for part in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        lines.append(f"{place}: {message}" if place else message)
    return Refusal(422, "bad_request", "; ".join(lines) + ".")


def log_failure(error: Exception) -> None:
    if isinstance(error, errors.RegistryError):
        log.error("%s", error)
    else:
        # Any other message could quote a signature or a key, so only the frames are logged.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s\n%s", type(error).__name__, frames)


def refusal_for(error: Exception) -> Refusal:
    """What to tell the caller about any error."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        return invalid(error.errors())
    if isinstance(error, ClientDisconnect):
        return Refusal(400, "disconnected", "The client left before its body had arrived.")
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        return Refusal(error.status_code, code, error.detail, error.headers)
    if isinstance(error, errors.RegistryError):
        log_failure(error)
        return Refusal(503, "registry_unavailable", "The registry cannot be used now.", RETRY_SOON)
    for kind, status, code in _LIBRARY_ERRORS:
        if isinstance(error, kind):
            return Refusal(status, code, str(error))
    log_failure(error)
    return Refusal(500, "internal_error", "The server failed. Its log says where.")


def answer_with_problems(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return refusal_for(error).response()

    for kind in (Refusal, RequestValidationError, HTTPException, errors.ParaphError):
        app.add_exception_handler(kind, handle)
