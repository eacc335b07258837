"""Traces: resample the movement, describe it, and align two by time warping."""

from paraph.traces.kind import TraceKind, path
from paraph.traces.learning import learn
from paraph.traces.profiles import Profile, profile
from paraph.traces.thinning import thin

__all__ = ["Profile", "TraceKind", "learn", "path", "profile", "thin"]
