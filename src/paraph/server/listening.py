"""Opening the port safely, and running the application on it."""

import logging
import socket
import ssl
import threading
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

import cv2
import uvicorn
from threadpoolctl import threadpool_limits

from paraph.errors import BadInput
from paraph.registry import Registry
from paraph.server.app import create_app
from paraph.server.gate import is_loopback
from paraph.server.problems import log
from paraph.server.settings import Settings
from paraph.synthetic import Signer
from paraph.verification import compare

#: The shortest chosen admin key that a server may have when others can reach it.
MIN_EXPOSED_KEY = 20


class Listener:
    """Where a server listens. Only loopback may go without TLS or a declared proxy."""

    def __init__(
        self,
        host: str,
        port: int,
        *,
        certificate: Path | None = None,
        private_key: Path | None = None,
        proxies: Sequence[str] = (),
    ) -> None:
        self.proxies = tuple(map(_network, proxies))
        self.loopback_only = is_loopback(host) and not proxies and not certificate
        if private_key and not certificate:
            raise BadInput("--tls-key needs --tls-cert.")
        if not (is_loopback(host) or certificate or proxies):
            raise BadInput(
                f"Keys and signatures would cross the network unencrypted on {host}. "
                "Give --tls-cert and --tls-key, or name the proxy that ends TLS with --proxy."
            )
        if certificate:
            _check_certificate(certificate, private_key)
        self._certificate, self._private_key = certificate, private_key
        self._socket = _bind(host, port)
        scheme = "https" if certificate else "http"
        name = f"[{host}]" if ":" in host else host
        self.url = f"{scheme}://{name}:{self._socket.getsockname()[1]}"

    def close(self) -> None:
        self._socket.close()

    def check_admin_key(self, key: str) -> None:
        if not (key.isascii() and key.isprintable() and key == key.strip()):
            raise BadInput("PARAPH_ADMIN_KEY must be printable ASCII, with no space at its ends.")
        if len(key) < MIN_EXPOSED_KEY and not self.loopback_only:
            raise BadInput(
                f"PARAPH_ADMIN_KEY needs {MIN_EXPOSED_KEY} characters if others can connect."
            )

    def serve(self, registry: Registry, settings: Settings) -> None:
        """Answer requests until the process is told to stop."""
        config = uvicorn.Config(
            create_app(registry, settings),
            ssl_certfile=self._certificate,
            ssl_keyfile=self._private_key,
            # The gate logs each request, without the ids that a path holds.
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            http="h11",  # it bounds the size of headers, which arrive before any key is checked
            ws="none",
            timeout_keep_alive=75,  # longer than the usual proxy's, so the proxy closes first
            timeout_graceful_shutdown=10,
        )
        logging.basicConfig(format="%(asctime)s %(message)s")
        log.setLevel(logging.INFO)
        # Requests run side by side already, so each keeps to one core.
        cv2.setNumThreads(1)
        with threadpool_limits(1):
            threading.Thread(target=_warm_up, daemon=True).start()
            uvicorn.Server(config).run([self._socket])


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise BadInput(f"--proxy takes an IP address or network, not {text!r}.") from None


def _check_certificate(certificate: Path, private_key: Path | None) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, private_key)
    except OSError as error:
        cause = "it is not a PEM pair" if isinstance(error, ssl.SSLError) else error.strerror
        raise BadInput(f"Cannot use the certificate {certificate} and its key: {cause}.") from error


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise BadInput(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # asyncio sets this only on sockets that it made. Without it each answer waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _warm_up() -> None:
    """Load or compile the kernels now, so that the first caller does not wait for them."""
    signer = Signer(0)
    compare(signer.scan(0), [signer.scan(1)])
    compare(signer.trace(0), [signer.trace(1)])
