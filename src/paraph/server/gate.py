"""What every request passes before any route sees it, and before a byte of its body is read."""

import time
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph.server.limits import too_large
from paraph.server.problems import Refusal, log, refusal_for
from paraph.server.routes.site import PAGE_FILES
from paraph.server.service import Caller, Service

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)

_HEADERS = [
    (b"content-security-policy", CONTENT_SECURITY_POLICY.encode()),
    (b"cache-control", b"no-store"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


class Gate:
    """Admits a request, meters its body, and guards, counts and logs the answer."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start = time.perf_counter()
        status = 0
        caller = None

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        # Routes match the path as it was sent, so that an id may hold an escaped slash.
        scope["path"] = scope["raw_path"].decode("latin-1")
        try:
            caller = scope["paraph.caller"] = await self._admit(scope)
            with self._service.bodies.metered(receive) as receive_metered:
                await self._app(scope, receive_metered, send_guarded)
        except Exception as error:
            refusal = refusal_for(error)
            if not status:
                await refusal.response()(scope, receive, send_guarded)
        self._record(scope, caller, status, time.perf_counter() - start)

    async def _admit(self, scope: Scope) -> Caller | None:
        if scope["path"] == "/healthz":
            return None
        headers = Headers(scope=scope)
        self._check_route_taken(scope, headers)
        if scope["path"] in PAGE_FILES:
            return None
        if _is_cross_site(headers):
            raise Refusal(403, "cross_site", "Requests from other sites' pages are refused.")
        caller = await self._authenticate(headers)
        if int(headers.get("content-length", 0)) > self._service.settings.max_body:
            raise too_large(self._service.settings.max_body)
        return caller

    def _check_route_taken(self, scope: Scope, headers: Headers) -> None:
        settings = self._service.settings
        if settings.loopback_only and not is_loopback(_host_name(headers.get("host", ""))):
            detail = "This server answers only as localhost. Behind a proxy, start it with --proxy."
            raise Refusal(403, "wrong_host", detail)
        if settings.proxies:
            peer = _address(scope["client"][0])
            if not (peer and (peer.is_loopback or any(peer in net for net in settings.proxies))):
                raise Refusal(403, "not_through_proxy", "Requests must come through the proxy.")

    async def _authenticate(self, headers: Headers) -> Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            detail = "Send a key in the header 'Authorization: Bearer KEY'."
        elif caller := await self._service.authenticate(secret.strip()):
            return caller
        else:
            detail = "This key is unknown, or was revoked."
        raise Refusal(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})

    def _record(self, scope: Scope, caller: Caller | None, status: int, seconds: float) -> None:
        # The route's name, never its path or query: those hold people's ids.
        route = scope["route"].name if "route" in scope else "none"
        self._service.metrics.requests.labels(route, status).inc()
        self._service.metrics.seconds.labels(route).observe(seconds)
        if caller or status >= 400:
            log.info("%s %d %.0f ms key=%r", route, status, 1000 * seconds, caller and caller.name)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None


def _host_name(header: str) -> str:
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]


def _is_cross_site(headers: Headers) -> bool:
    """Whether a browser sent this for a page of another origin. Other clients say nothing."""
    if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
        # A proxy may have rewritten Host, in which case the browser's own word settles it.
        return headers.get("sec-fetch-site") != "same-origin"
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
