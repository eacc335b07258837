"""What an operator can choose, and the limits that the server holds."""

import os
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Settings:
    """How one server behaves. The defaults suit a server on loopback."""

    #: A key with the admin role that is not stored in the registry.
    admin_key: str | None = field(default=None, repr=False)
    #: Answer only requests addressed to a loopback name, which defeats DNS rebinding.
    loopback_only: bool = True
    #: If any are given, requests must come from these reverse proxies or from this machine.
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    #: Bytes in one request's body.
    max_body: int = 100 * MEGABYTE
    #: Seconds that a client may stay silent in the middle of a body.
    patience: float = 30.0
    #: Signatures worked on at once. About half of a check holds Python's lock, so more threads
    #: than this add CPU time and no throughput.
    workers: int = max(1, min((os.cpu_count() or 1) // 2, 4))
    #: Requests that may wait for a worker before the next is turned away.
    backlog: int = 128
    #: After this many checks of one person fail within 15 minutes, accepts go to review. 0: never.
    max_failures: int = 5
