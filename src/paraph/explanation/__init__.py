"""Showing why a signature was accepted, reviewed or rejected."""

from paraph.explanation.explaining import Explanation, explain, picture

__all__ = ["Explanation", "explain", "picture"]
