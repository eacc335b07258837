"""The queue of checks that wait for a person, and the signatures kept for them."""

from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import Connection, func, select

from paraph.errors import BadInput, Conflict, NotFound
from paraph.registry import checks, people
from paraph.registry.audit import Act
from paraph.registry.database import Database
from paraph.registry.records import Check, Once, ReviewSettings
from paraph.registry.tables import fingerprints, questioned, settings, waiting
from paraph.registry.values import as_id, now, optional_text
from paraph.signatures import TYPES, Signature
from paraph.verification import Decision

Acting = Callable[[str | None, Once | None], Act]

_MAX_KEEP_DAYS = 36_500


class Reviews:
    """`Registry.reviews`. List the queue with `Registry.checks(waiting=True)`."""

    def __init__(self, database: Database, acting: Acting) -> None:
        self._database = database
        self._acting = acting

    def decide(
        self,
        check_id: str,
        decision: str,
        *,
        note: str | None = None,
        actor: str | None = None,
        once: Once | None = None,
    ) -> Check:
        """Accept or reject a waiting check. Only the first decision counts."""
        if decision not in (Decision.ACCEPT, Decision.REJECT):
            raise BadInput(f"A reviewer's decision is accept or reject, not {decision!r}.")
        act, note = self._acting(actor, once), optional_text(note, "note")
        with self._database.write() as connection:
            row = checks.row_of(connection, check_id)
            people.lock(connection, checks.tokens_of(row))
            if not act.earlier(connection, "review"):
                if not connection.execute(
                    waiting.delete().where(waiting.c.seq == row.seq)
                ).rowcount:
                    raise _not_waiting(checks.one(connection, check_id))
                columns = {"person": row.person, "about": row.id, "note": note}
                act.record(connection, "review", {}, decision=str(decision), **columns)
                _close(connection, row.id, accepted=decision == Decision.ACCEPT)
            return checks.one(connection, check_id)

    def questioned(self, check_id: str) -> list[Signature]:
        """The signatures of a queued check, for as long as they are kept."""
        with self._database.read() as connection:
            return kept_signatures(connection, checks.row_of(connection, check_id).id)

    def count(self, batch: str | None = None, reason: str | None = None) -> int:
        """How many checks are waiting."""
        query = select(func.count()).select_from(waiting)
        for column, code in ((waiting.c.batch, batch), (waiting.c.reason, reason)):
            query = query if code is None else query.where(column == as_id(code))
        with self._database.read() as connection:
            return connection.scalar(query) or 0

    def reasons(self) -> dict[str, int]:
        """How many checks are waiting for each deciding reason."""
        query = select(waiting.c.reason, func.count()).group_by(waiting.c.reason)
        with self._database.read() as connection:
            return dict(sorted((code, count) for code, count in connection.execute(query)))

    def purge(self) -> int:
        """Delete the signatures whose time is up, and return their number."""
        with self._database.write() as connection:
            return _purge(connection)

    def settings(self) -> ReviewSettings:
        with self._database.read() as connection:
            return read_settings(connection)

    def configure(
        self,
        spot_share: float | None = None,
        keep_days: float | None = None,
        actor: str | None = None,
    ) -> ReviewSettings:
        """Change the settings that are given, for everyone who uses this registry."""
        act = self._acting(actor, None)
        with self._database.change() as connection:
            old = read_settings(connection)
            new = ReviewSettings(
                old.spot_share if spot_share is None else spot_share,
                old.keep_days if keep_days is None else keep_days,
            )
            if new != old:
                write_settings(connection, new)
                act.record(connection, "configure", new.to_dict())
            return new


def read_settings(connection: Connection) -> ReviewSettings:
    return ReviewSettings(*connection.execute(select(*settings.c["spot_share", "keep_days"])).one())


def write_settings(connection: Connection, new: ReviewSettings) -> None:
    if not 0 <= new.spot_share <= 1:
        raise BadInput(f"The share of spot checks must be from 0 to 1, not {new.spot_share}.")
    if not 0 <= new.keep_days <= _MAX_KEEP_DAYS:
        raise BadInput(f"Images can be kept for 0 to {_MAX_KEEP_DAYS:,} days, not {new.keep_days}.")
    connection.execute(settings.update(), new.to_dict())


def kept_signatures(connection: Connection, check_id: str) -> list[Signature]:
    expiry = now() - timedelta(days=read_settings(connection).keep_days)
    kept = questioned.c.decided.is_(None) | (questioned.c.decided > expiry)
    query = select(questioned.c.kind, questioned.c.data).where(questioned.c.about == check_id, kept)
    rows = connection.execute(query.order_by(questioned.c.seq)).all()
    return [TYPES[kind].from_bytes(data) for kind, data in rows]


def promotable(connection: Connection, check_id: str, index: int | None) -> tuple[str, Signature]:
    """The person and the signature of a check that may become a reference."""
    check = checks.one(connection, check_id)
    if not check.review or check.review.decision != Decision.ACCEPT:
        raise Conflict("Only a signature that a reviewer has accepted can become a reference.")
    if len(check.people) > 1 or check.result is None:
        raise Conflict("Only a signature checked against one person can become a reference.")
    (person,), signatures = check.people, kept_signatures(connection, check.id)
    if person is None or not signatures:
        raise NotFound(f"The signature of check {check.id} is no longer kept.")
    if index is None and len(signatures) == 1:
        return person, signatures[0]
    if index is None or not 0 <= index < len(signatures):
        raise BadInput(f"Say which signature to use, from 0 to {len(signatures) - 1}.")
    return person, signatures[index]


def _not_waiting(check: Check) -> Conflict:
    if review := check.review:
        return Conflict(f"{review.reviewer!r} has decided this check already: {review.decision}.")
    return Conflict(f"Check {check.id} is not waiting for review.")


def _close(connection: Connection, check_id: str, *, accepted: bool) -> None:
    its_own = questioned.c.about == check_id
    if accepted:  # from now on it is an accepted document, from which a signature could be lifted
        acts = select(*questioned.c["person", "seen", "fingerprint"])
        acts = acts.where(its_own, questioned.c.person.is_not(None))
        connection.execute(fingerprints.insert().from_select(["person", "seen", "value"], acts))
    connection.execute(questioned.update().where(its_own), {"decided": now()})
    _purge(connection)


def _purge(connection: Connection) -> int:
    expiry = now() - timedelta(days=read_settings(connection).keep_days)
    return connection.execute(questioned.delete().where(questioned.c.decided <= expiry)).rowcount
