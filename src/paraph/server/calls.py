"""A request as routes see it: who makes it, what they may do, and where its work runs."""

import hmac
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict, TypeVar
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import AfterValidator

from paraph.registry import ROLES, Once, Registry
from paraph.server.bodies import F, read_form
from paraph.server.forms import Form
from paraph.server.problems import Refusal
from paraph.server.service import Caller, Service

T = TypeVar("T")

MAX_IDEMPOTENCY_KEY = 255

#: The `openapi_extra` of a route that uses `Call.acting`.
REPEATABLE: dict[str, Any] = {
    "parameters": [
        {
            "name": "Idempotency-Key",
            "in": "header",
            "description": "A repeat of the same request with the same key acts only once.",
            "schema": {"type": "string", "maxLength": MAX_IDEMPOTENCY_KEY},
        }
    ]
}

#: Text in a path. The gate leaves paths escaped, so it is unescaped here.
Segment = Annotated[str, Path(), AfterValidator(lambda text: unquote(text, errors="strict"))]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to return.")]


class Acting(TypedDict):
    """What every changing call of the registry takes."""

    actor: str
    once: Once | None


@dataclass(frozen=True)
class Call:
    request: Request
    service: Service
    caller: Caller

    @property
    def registry(self) -> Registry:
        return self.service.registry

    def may(self, role: str) -> bool:
        """Each role may do all that those before it may."""
        return ROLES.index(self.caller.role) >= ROLES.index(role)

    def require(self, role: str, what: str = "This") -> None:
        if not self.may(role):
            raise Refusal(403, "forbidden", f"{what} needs a key with the {role} role.")

    async def read(self, form: type[F]) -> F:
        return await read_form(self.request, form)

    def acting(self, form: Form | None = None) -> Acting:
        name = self.caller.name
        key = self.request.headers.get("idempotency-key")
        if not key:
            return Acting(actor=name, once=None)
        if len(key) > MAX_IDEMPOTENCY_KEY:
            detail = f"Idempotency-Key is longer than {MAX_IDEMPOTENCY_KEY} characters."
            raise Refusal(422, "bad_request", detail)
        # The form, not the body: a retry has a new multipart boundary.
        content = [self.request.method, self.request.scope["path"], form and form.model_dump_json()]
        # Keyed, so that the stored digest cannot confirm a guess at an erased person's id.
        secret = self.request.headers["authorization"].split()[-1]
        digest = hmac.digest(secret.encode(), json.dumps(content).encode(), "sha256").hex()
        return Acting(actor=name, once=Once(json.dumps([name, key]), digest))

    async def look(self, job: Callable[[], T]) -> T:
        """Run a job that only touches records."""
        return await self.service.records.run(job)

    async def work(self, job: Callable[[], T], form: Form | None = None) -> T:
        """Run a job on signatures. Long documents queue apart, so they hold up no other check."""
        slow = form is not None and form.slow()
        return await (self.service.documents if slow else self.service.signatures).run(job)


def _needing(role: str) -> Any:
    async def admit(request: Request) -> Call:
        call = Call(request, request.app.state.service, request.scope["paraph.caller"])
        call.require(role)
        return call

    return Depends(admit)


AnyKey = Annotated[Call, _needing("verify")]
Reviewer = Annotated[Call, _needing("review")]
Admin = Annotated[Call, _needing("admin")]


def section(tag: str) -> APIRouter:
    return APIRouter(prefix="/v1", tags=[tag])
