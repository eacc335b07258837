"""From the error rates that a user allows to the thresholds that keep them."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from paraph.errors import BadInput
from paraph.kinds import Floats
from paraph.verification.result import Thresholds

DEFAULT_FALSE_ACCEPT = 0.01
DEFAULT_FALSE_REJECT = 0.01

#: No score lies outside these bounds.
SCORE_LIMIT = 8.0

#: The thresholds at which error rates are tabled.
GRID = np.linspace(-SCORE_LIMIT, SCORE_LIMIT, 801).round(2)


@dataclass(frozen=True)
class Policy:
    """The shares of skilled forgeries that may be accepted and of genuine signatures rejected.

    None is the default, 1%. Zero means never.
    """

    max_false_accept: float | None = None
    max_false_reject: float | None = None

    def __post_init__(self) -> None:
        for name, rate in vars(self).items():
            if rate is not None and not (isinstance(rate, Real) and 0 <= float(rate) < 1):
                raise BadInput(
                    f"{name} must be a share from 0 to below 1 (0.01 is 1%), not {rate!r}."
                )


@dataclass(frozen=True)
class Calibration:
    """Error rates measured on held-out writers, by number of references and by threshold."""

    #: (rows,) The number of references behind each row of the tables, rising from 1.
    references: NDArray[np.int64]
    #: (rows, GRID) Upper bounds on the share of forgeries scoring at or above each threshold ...
    false_accept: Floats
    #: ... and on the share of genuine signatures scoring below it.
    false_reject: Floats
    #: How many different forgeries and genuine signatures were scored.
    forged_samples: int
    genuine_samples: int

    def row(self, references: int) -> int:
        """The row for the largest calibrated number of references that is at most this one."""
        return int(np.searchsorted(self.references, references, side="right")) - 1

    def thresholds(self, policy: Policy, references: int) -> Thresholds:
        """The most decisive thresholds that keep to the policy with this many references."""
        row = self.row(references)
        accept = _threshold(
            "max_false_accept",
            policy.max_false_accept,
            DEFAULT_FALSE_ACCEPT,
            self.false_accept[row],
            self.forged_samples,
        )
        # Rejecting is accepting seen in a mirror.
        mirrored = _threshold(
            "max_false_reject",
            policy.max_false_reject,
            DEFAULT_FALSE_REJECT,
            self.false_reject[row, ::-1],
            self.genuine_samples,
        )
        return Thresholds(accept, None if mirrored is None else 0.0 - mirrored)


def _threshold(
    name: str, rate: float | None, default: float, errors: Floats, samples: int
) -> float | None:
    """The lowest threshold, from even odds up, at which the falling `errors` are within `rate`."""
    if rate == 0:
        return None
    if rate is not None and rate * samples < 3:
        raise BadInput(
            f"{name}={rate:g} would take {math.ceil(round(3 / rate, 6)):,} calibration samples, "
            f"and this model has {samples:,}. The lowest rate it can promise is 3/{samples}."
        )
    # Where too few samples back even the default, ask for odds that imply it by themselves.
    least = math.log10(1 / default) if rate is None and default * samples < 3 else 0.0
    allowed = GRID[(errors <= (rate or default)) & (least <= GRID)]
    return float(allowed[0]) if len(allowed) else None
