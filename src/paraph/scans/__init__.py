"""Scans: clean, describe, align."""

from paraph.scans.kind import ScanKind
from paraph.scans.learning import learn
from paraph.scans.line import centre_line
from paraph.scans.overlay import overlay

__all__ = ["ScanKind", "centre_line", "learn", "overlay"]
