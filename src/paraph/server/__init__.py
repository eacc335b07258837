"""The HTTP API and the web page, as a thin layer over a registry."""

from paraph.server.app import create_app
from paraph.server.settings import Settings

__all__ = ["Settings", "create_app"]
