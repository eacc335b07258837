"""Deciding whether enough of an account's signatories have signed."""

from collections.abc import Sequence
from typing import NamedTuple

from paraph.verification.result import Decision, Reason, Result

Results = Sequence[Sequence[Result]]


class Verdict(NamedTuple):
    decision: Decision
    reason: Reason
    #: For each person, which signature stands for them.
    signatures: list[int | None]


def decide(results: Results, required: int, unplaced: frozenset[int], may_reject: bool) -> Verdict:
    """`results[person][signature]` to one decision. No signature counts for two people."""
    accepted = _pair(results, {Decision.ACCEPT})
    possible = _pair(results, {Decision.ACCEPT, Decision.REVIEW})
    # For display, the rest of the signatures go to those whom they fit best.
    shown = dict(accepted)
    cells = [(person, at) for person, row in enumerate(results) for at in range(len(row))]
    for person, at in sorted(cells, key=lambda cell: -results[cell[0]][cell[1]].score):
        if at not in shown and person not in shown.values():
            shown[at] = person
    owned = {person: at for at, person in shown.items()}
    signatures = [owned.get(person) for person in range(len(results))]

    tally = f"{len(accepted)} of the {required} required signatures"
    if len(accepted) >= required and unplaced <= accepted.keys():
        return Verdict(Decision.ACCEPT, Reason("signatories_met", f"{tally} match."), signatures)
    if len(accepted) >= required:
        message = "The page also holds another signature: check who signed on which line."
        return Verdict(Decision.REVIEW, Reason("signatories_unplaced", message), signatures)
    if len(possible) >= required:
        message = f"{tally} match, and the rest are in doubt."
        return Verdict(Decision.REVIEW, Reason("signatories_doubtful", message), signatures)
    decision = Decision.REJECT if may_reject else Decision.REVIEW
    return Verdict(decision, Reason("signatories_missing", f"Only {tally} match."), signatures)


def _pair(results: Results, decisions: set[Decision]) -> dict[int, int]:
    """The most signatures that can each go to a different person, found by augmenting paths."""
    owners: dict[int, int] = {}

    def place(person: int, tried: set[int]) -> bool:
        row = results[person]
        for at in sorted(range(len(row)), key=lambda at: -row[at].score):
            if at not in tried and row[at].decision in decisions:
                tried.add(at)
                if at not in owners or place(owners[at], tried):
                    owners[at] = person
                    return True
        return False

    best = [max(result.score for result in row) for row in results]
    for person in sorted(range(len(results)), key=lambda person: -best[person]):
        place(person, set())
    return owners
