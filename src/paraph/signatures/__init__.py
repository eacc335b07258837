"""The three kinds of signature, as read and before any cleaning.

Each has `digest`, a hash of its content, and `to_bytes` and `from_bytes`, its lossless stored form.
"""

from paraph.signatures.measurements import Measurements
from paraph.signatures.scan import Box, Place, Scan
from paraph.signatures.trace import Trace

Signature = Scan | Trace | Measurements

#: The class of each kind, by the name in its `kind` attribute.
TYPES: dict[str, type[Signature]] = {cls.kind: cls for cls in (Scan, Trace, Measurements)}

__all__ = ["TYPES", "Box", "Measurements", "Place", "Scan", "Signature", "Trace"]
