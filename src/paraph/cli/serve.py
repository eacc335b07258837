"""`paraph serve`: the HTTP API and the review desk."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli.options import Db, open_registry
from paraph.cli.output import note, say
from paraph.files import replacing

if TYPE_CHECKING:
    from paraph.registry import Registry

app = typer.Typer()


@app.command()
def serve(
    db: Db = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it needs TLS or --proxy.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    tls_cert: Annotated[Path | None, typer.Option(help="A PEM certificate chain.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
    proxy: Annotated[
        list[str] | None,
        typer.Option(metavar="ADDRESS", help="The IP address or network of a proxy that ends TLS."),
    ] = None,
    spot_checks: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Queue this share of accepts for review. Remembered; at first 0.02.",
        ),
    ] = None,
    keep_days: Annotated[
        int | None,
        typer.Option(
            help="Keep questioned images this long after review. Remembered; at first 30."
        ),
    ] = None,
    max_failures: Annotated[
        int,
        typer.Option(
            min=0,
            help="After this many failed checks of one person in 15 minutes, accepts go to review. "
            "0 turns this off.",
        ),
    ] = 5,
    max_body: Annotated[int, typer.Option(min=1, help="The largest request, in MB.")] = 100,
) -> None:
    """Serve the HTTP API and the review desk. Takes PARAPH_ADMIN_KEY if it is set."""
    from paraph.server.listening import Listener
    from paraph.server.settings import MEGABYTE, Settings

    listener = Listener(host, port, certificate=tls_cert, private_key=tls_key, proxies=proxy or ())
    with closing(listener):
        if admin_key := os.environ.get("PARAPH_ADMIN_KEY"):
            listener.check_admin_key(admin_key)
        settings = Settings(
            admin_key=admin_key,
            loopback_only=listener.loopback_only,
            proxies=listener.proxies,
            max_body=max_body * MEGABYTE,
            max_failures=max_failures,
        )
        with open_registry(db, create=True) as registry:
            if spot_checks is not None or keep_days is not None:
                registry.reviews.configure(spot_share=spot_checks, keep_days=keep_days)
            known = any("admin" in (key.name, key.role) for key in registry.keys.all())
            if not (admin_key or known):
                _hand_over_first_key(registry)
            note(f"Serving {registry.name} at {listener.url}")
            listener.serve(registry, settings)


def _hand_over_first_key(registry: "Registry") -> None:
    """Show the key on a terminal. Anywhere else it would end up in a log, so it goes in a file."""
    if sys.stdout.isatty():
        say(f"Your admin key, shown only this once: {registry.keys.create('admin', 'admin')}")
        return
    path = _key_file(registry.location)
    with replacing(path) as file:
        file.write(f"{registry.keys.create('admin', 'admin')}\n".encode())
    note(f"Your admin key is in {path}. Store it safely, then delete that file.")


def _key_file(location: str) -> Path:
    if "://" not in location:
        return Path(f"{location}.admin-key")
    from platformdirs import user_data_path

    return user_data_path("paraph", appauthor=False, ensure_exists=True) / "admin-key"
