"""People, their references and the audit trail, in SQLite or PostgreSQL."""

from paraph.registry.assessment import Assessment
from paraph.registry.batches import Batch
from paraph.registry.enrolment import Draft
from paraph.registry.errors import Rebuilding, Unavailable
from paraph.registry.keys import ROLES
from paraph.registry.records import (
    BatchInfo,
    Check,
    Contents,
    Enrolment,
    Event,
    JointResult,
    Key,
    Offered,
    Once,
    Person,
    ReferenceInfo,
    Review,
    ReviewSettings,
    Signatory,
    Throttle,
)
from paraph.registry.registry import Registry

__all__ = [
    "ROLES",
    "Assessment",
    "Batch",
    "BatchInfo",
    "Check",
    "Contents",
    "Draft",
    "Enrolment",
    "Event",
    "JointResult",
    "Key",
    "Offered",
    "Once",
    "Person",
    "Rebuilding",
    "ReferenceInfo",
    "Registry",
    "Review",
    "ReviewSettings",
    "Signatory",
    "Throttle",
    "Unavailable",
]
