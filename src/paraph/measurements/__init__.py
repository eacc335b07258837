"""Signatures given as rows of features from another extractor."""

from paraph.measurements.kind import MeasurementKind
from paraph.measurements.learning import learn

__all__ = ["MeasurementKind", "learn"]
