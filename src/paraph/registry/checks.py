"""Recorded checks: their stored form, and finding them again."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, union_all

from paraph.errors import NotFound
from paraph.registry import people
from paraph.registry.audit import place_of
from paraph.registry.records import Check, JointResult, Review, Signatory
from paraph.registry.tables import AnyRow, events, waiting
from paraph.registry.values import as_id, clean_text, lookup, person_id, row_count
from paraph.signatures import Box, Place
from paraph.verification.result import Decision, Reason, Result, Thresholds

#: The reason under which a spot check is queued.
SPOT_CHECK = "spot_check"

_REVIEW = events.alias("review")
_OWN = events.alias("own")
CHECKS = (
    select(
        events,
        waiting.c.seq.label("queued"),
        *(
            _REVIEW.c[name].label(f"review_{name}")
            for name in ("decision", "actor", "note", "time")
        ),
    )
    .outerjoin(waiting, waiting.c.seq == events.c.seq)
    .outerjoin(_REVIEW, (_REVIEW.c.about == events.c.id) & (_REVIEW.c.action == "review"))
    .where(events.c.action == "verify")
)


def result_detail(result: Result) -> dict[str, Any]:
    detail = result.to_dict()
    del detail["check_id"]
    return detail


def _result(detail: Mapping[str, Any], check_id: str | None = None) -> Result:
    return Result(
        decision=Decision(detail["decision"]),
        score=detail["score"],
        stage=detail["stage"],
        reasons=_reasons(detail),
        compared_as=detail["compared_as"],
        thresholds=Thresholds(**detail["thresholds"]),
        model=detail["model"],
        references=tuple(detail["references"]),
        place=detail["box"] and Place(detail["page"], Box(**detail["box"])),
        signatures=tuple(map(_result, detail["signatures"])),
        check_id=check_id,
    )


def _reasons(detail: Mapping[str, Any]) -> tuple[Reason, ...]:
    return tuple(Reason(**each) for each in detail["reasons"])


def joint_result(
    decision: Decision, detail: Mapping[str, Any], signatories: tuple[Signatory, ...], check_id: str
) -> JointResult:
    required = detail["required"]
    scores = sorted(each.result.score for each in signatories if each.result)
    score = scores[-required] if len(scores) >= required else None
    return JointResult(decision, required, _reasons(detail), signatories, score, check_id)


def tokens_of(row: AnyRow) -> list[str]:
    return [each["token"] for each in row.detail.get("signatories", ())] or [row.person]


def involving(token: str) -> ColumnElement[bool]:
    """A person's own events, and the joint checks that named them."""
    own = _OWN.c.person == token
    joint = select(_OWN.c.about).where(own, _OWN.c.action == "cosign")
    return events.c.id.in_(union_all(select(_OWN.c.id).where(own), joint))


def row_of(connection: Connection, check_id: str) -> AnyRow:
    row = connection.execute(CHECKS.where(events.c.id == as_id(check_id))).first()
    if row is None:
        raise NotFound(f"No check has the id {check_id!r}.")
    return row


def one(connection: Connection, check_id: str) -> Check:
    row = row_of(connection, check_id)
    return check_from(row, people.names_of(connection, tokens_of(row)))


def many(connection: Connection, query: Select[Any], limit: int | None = None) -> list[Check]:
    rows = connection.execute(query.limit(row_count(limit, "limit"))).all()
    names = people.names_of(connection, (token for row in rows for token in tokens_of(row)))
    return [check_from(row, names) for row in rows]


def matching(
    connection: Connection,
    ids: Sequence[str] | None,
    reference: str | None,
    person: str | None,
    actor: str | None,
    codes: Mapping[str, str | None],
    queued: bool | None,
    after: str | None,
) -> Select[Any]:
    query = CHECKS
    # The queue is read through its own small table, however long the trail has grown.
    table = waiting if queued else events
    if queued:
        # The bound keeps PostgreSQL from walking the trail from its start.
        oldest = select(func.min(waiting.c.seq)).correlate(None).scalar_subquery()
        query = query.where(waiting.c.seq == events.c.seq, events.c.seq >= oldest)
    elif queued is not None:
        query = query.where(waiting.c.seq.is_(None))
    if ids is not None:
        query = query.where(events.c.id.in_([as_id(each) for each in ids]))
    if reference is not None:
        query = query.where(events.c.lookup == lookup(clean_text(reference, "reference")))
    if person is not None:
        query = query.where(involving(people.require(connection, person_id(person)).token))
    if actor is not None:
        query = query.where(events.c.actor == clean_text(actor, "actor"))
    if after is not None:
        start = place_of(connection, after)
        query = query.where(table.c.seq > start, events.c.seq > start)
    for name, code in codes.items():
        if code is not None:
            query = query.where(table.c.get(name, events.c[name]) == str(as_id(code)))
    return query.order_by(table.c.seq)


def check_from(row: AnyRow, names: Mapping[str, str | None]) -> Check:
    detail = row.detail
    decision = row.decision and Decision(row.decision)
    result: Result | JointResult | None = None
    if "score" in detail:
        result = _result(detail, row.id)
    elif any(each["result"] for each in detail.get("signatories", ())):
        signatories = tuple(
            Signatory(names.get(each["token"]), each["result"] and _result(each["result"]))
            for each in detail["signatories"]
        )
        result = joint_result(decision, detail, signatories, row.id)
    review = row.review_decision and Review(
        Decision(row.review_decision), row.review_actor, row.review_note, row.review_time
    )
    return Check(
        id=row.id,
        time=row.time,
        actor=row.actor,
        people=tuple(map(names.get, tokens_of(row))),
        reference=row.reference,
        batch=row.batch,
        row=row.batch_row,
        decision=decision,
        score=result.score if result else None,
        reasons=_reasons(detail),
        result=result,
        waiting=row.queued is not None,
        spot_check=row.reason == SPOT_CHECK,
        review=review,
    )
