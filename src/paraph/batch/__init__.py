"""Many checks or enrolments in one call, on all cores or on a cluster."""

from paraph.batch.checking import Summary, run_batch
from paraph.batch.enrolling import Enrolled, enroll_all
from paraph.batch.outcomes import export_outcomes

__all__ = ["Enrolled", "Summary", "enroll_all", "export_outcomes", "run_batch"]
