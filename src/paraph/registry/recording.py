"""The part of a check that depends on earlier ones: replays, throttling, the trail, the queue."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from paraph.errors import NoSignature
from paraph.registry import checks, joint, people
from paraph.registry.assessment import Assessment, encoded
from paraph.registry.audit import Act
from paraph.registry.checks import SPOT_CHECK, joint_result, result_detail
from paraph.registry.records import JointResult, Signatory, Throttle
from paraph.registry.tables import events, fingerprints, questioned, settings, waiting
from paraph.registry.templates import Templates
from paraph.registry.values import lookup, now
from paraph.verification import Decision, Reason, Result, Verifier

NO_SIGNATURE = Reason("no_signature", "No usable signature was found.")
REPEATED_FAILURES = Reason(
    "repeated_failures", "Several checks against this person have failed just before this one."
)

_EARLIER = select(fingerprints.c.seen, fingerprints.c.value).where(
    fingerprints.c.person == bindparam("token")
)
_REMEMBER = fingerprints.insert()
_SPOT_SHARE = select(settings.c.spot_share)
_FAILURES = select(func.count()).select_from(
    select(events.c.seq)
    .where(
        events.c.person == bindparam("token"),
        events.c.decision.in_([Decision.REJECT.value, Decision.REVIEW.value]),
        events.c.time > bindparam("since"),
        events.c.action != "review",
        # Or a genuine signer who keeps trying would never get through again.
        events.c.reason != REPEATED_FAILURES.code,
    )
    .limit(bindparam("enough"))
    .subquery()
)
_CHANCE = random.SystemRandom()  # a forger must not be able to foresee a spot check


def record_call(
    templates: Templates, assessment: Assessment, act: Act, queue: bool, throttle: Throttle | None
) -> Result | JointResult:
    """Record a check made by a direct call. An unsigned input is recorded, and then refused."""
    with templates.database.write() as connection:
        present = people.lock(connection, assessment.tokens)
        if erased := assessment.absent_from(present):
            raise erased
        if event := act.earlier(connection, "verify"):
            result = checks.one(connection, event.id).result
        else:
            verifier, queue = templates.models.last_used(connection), queue and not assessment.fault
            result = Recorder(connection, verifier, assessment, act, queue, throttle).record()
    if result is None:
        raise assessment.fault or NoSignature(NO_SIGNATURE.message)
    return result


@dataclass
class Recorder:
    """Records one assessment, in a transaction that holds the locks on its people."""

    connection: Connection
    verifier: Verifier
    assessment: Assessment
    act: Act
    queue: bool
    throttle: Throttle | None = None

    def __post_init__(self) -> None:
        self._seen = lookup(self.assessment.digest, self.assessment.reference)
        #: The tokens and fingerprints that were accepted before, from this very request.
        self._repeats: set[tuple[str, bytes]] = set()

    def record(self) -> Result | JointResult | None:
        """Returns None if the input held no signature."""
        if self.assessment.fault:
            self._unsigned()
            return None
        if self.assessment.required is None:
            return self._single()
        return self._joint(self.assessment.required)

    def _single(self) -> Result:
        (token,) = self.assessment.tokens
        result = self._guarded(token, self.assessment.results[0][0])
        check_id = self._write(
            result.decision, result.reasons[0], result_detail(result), {0: (token, result)}
        )
        return replace(result, check_id=check_id)

    def _joint(self, required: int) -> JointResult:
        assessment = self.assessment
        # The same act of signing twice in one check, such as a pasted copy, counts once.
        prints = [{row[at].fingerprint for row in assessment.results} for at in self._columns()]
        results = [
            [self._guarded(token, row[at], [*set().union(*prints[:at])]) for at in self._columns()]
            for token, row in zip(assessment.tokens, assessment.results, strict=True)
        ]
        may_reject = assessment.policy.max_false_reject != 0
        verdict = joint.decide(results, required, assessment.unplaced, may_reject)
        owners = {
            at: (assessment.tokens[person], results[person][at])
            for person, at in enumerate(verdict.signatures)
            if at is not None
        }
        own = dict(owners.values())
        detail = self._joint_detail(verdict.reason, own)
        check_id = self._write(verdict.decision, verdict.reason, detail, owners)
        signatories = map(Signatory, assessment.people, map(own.get, assessment.tokens))
        return joint_result(verdict.decision, detail, tuple(signatories), check_id)

    def _unsigned(self) -> None:
        detail = {"reasons": [NO_SIGNATURE._asdict()]}
        if self.assessment.required is not None:
            detail = self._joint_detail(NO_SIGNATURE, {})
        self._write(Decision.REVIEW if self.queue else None, NO_SIGNATURE, detail, {})

    def _columns(self) -> range:
        return range(len(self.assessment.results[0]))

    def _joint_detail(self, reason: Reason, own: dict[str, Result]) -> dict[str, Any]:
        signatories = [
            {"token": token, "result": result_detail(own[token]) if token in own else None}
            for token in self.assessment.tokens
        ]
        required = self.assessment.required
        return {"required": required, "reasons": [reason._asdict()], "signatories": signatories}

    def _guarded(self, token: str, result: Result, beside: Sequence[bytes] = ()) -> Result:
        """Send an accept to review if it repeats an earlier one, or follows many failures."""
        if result.decision != Decision.ACCEPT:
            return result
        rows = self.connection.execute(_EARLIER, {"token": token}).all()
        earlier = [value for seen, value in rows if seen != self._seen]
        if (self._seen, result.fingerprint) in rows:
            self._repeats.add((token, result.fingerprint))
            earlier = []
        result = self.verifier.reused(result, [*earlier, *beside])
        if self.throttle and result.decision == Decision.ACCEPT:
            enough, seconds = self.throttle
            recent = {"token": token, "since": now() - timedelta(seconds=seconds), "enough": enough}
            if self.connection.scalar(_FAILURES, recent) == enough:
                return result.for_review(REPEATED_FAILURES)
        return result

    def _write(
        self,
        decision: Decision | None,
        reason: Reason,
        detail: dict[str, Any],
        owners: dict[int, tuple[str, Result]],
    ) -> str:
        """`owners` gives, for a signature, the person that it stands for and its result."""
        connection, assessment = self.connection, self.assessment
        accepted = decision == Decision.ACCEPT
        spot = self.queue and accepted and _CHANCE.random() < connection.scalars(_SPOT_SHARE).one()
        code = SPOT_CHECK if spot else reason.code
        check_id, seq = self.act.record(
            connection,
            "verify",
            detail,
            person=assessment.tokens[0] if assessment.required is None else None,
            decision=decision and decision.value,
            reason=code,
            reference=assessment.reference,
            input=assessment.digest,
        )
        if assessment.required is not None:
            self._cosign(check_id, dict(owners.values()))
        if accepted:
            for token, result in owners.values():
                new = (token, result.fingerprint) not in self._repeats
                if new and result.decision == Decision.ACCEPT:
                    row = {"person": token, "seen": self._seen, "value": result.fingerprint}
                    connection.execute(_REMEMBER, row)
        if spot or (self.queue and not accepted):
            connection.execute(
                waiting.insert(), {"seq": seq, "batch": self.act.batch, "reason": code}
            )
            self._keep(check_id, {} if accepted else owners)
        return check_id

    def _cosign(self, check_id: str, own: dict[str, Result]) -> None:
        """Put a joint check into each signatory's own history."""
        for token in self.assessment.tokens:
            result = own.get(token)
            Act(self.act.actor).record(
                self.connection,
                "cosign",
                {"score": result and result.score},
                person=token,
                about=check_id,
                decision=result and result.decision.value,
                reason=result and result.reasons[0].code,
            )

    def _keep(self, check_id: str, owners: dict[int, tuple[str, Result]]) -> None:
        for at, signature in enumerate(self.assessment.signatures):
            token, result = owners.get(at, (None, None))
            act = {
                "person": token,
                "seen": self._seen,
                "fingerprint": result and result.fingerprint,
            }
            row = {"about": check_id, **encoded(signature)._asdict(), **act}
            self.connection.execute(questioned.insert(), row)
