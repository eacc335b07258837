"""Screen, judge and policy: from descriptions to a decision."""

from paraph.verification.comparison import compare
from paraph.verification.enrolment import MAX_REFERENCES, Enrolment
from paraph.verification.identification import SHORTLIST, Probe
from paraph.verification.model import Model
from paraph.verification.policy import Policy
from paraph.verification.reasons import GUARDS, INPUT_FAULTS, reason
from paraph.verification.reference import Reference
from paraph.verification.result import (
    Candidate,
    Decision,
    Identification,
    Reason,
    Result,
    Thresholds,
)
from paraph.verification.template import Template
from paraph.verification.verifier import Match, Verifier

__all__ = [
    "GUARDS",
    "INPUT_FAULTS",
    "MAX_REFERENCES",
    "SHORTLIST",
    "Candidate",
    "Decision",
    "Enrolment",
    "Identification",
    "Match",
    "Model",
    "Policy",
    "Probe",
    "Reason",
    "Reference",
    "Result",
    "Template",
    "Thresholds",
    "Verifier",
    "compare",
    "reason",
]
