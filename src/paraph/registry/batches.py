"""Recording the rows of a batch: many to a transaction, and each only once."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, func, select

from paraph.errors import BadInput, Conflict, ParaphError
from paraph.registry import checks, enrolment, people
from paraph.registry.assessment import Assessment
from paraph.registry.audit import Act
from paraph.registry.enrolment import Draft
from paraph.registry.recording import Recorder
from paraph.registry.records import BatchInfo, Check, Enrolment, Once
from paraph.registry.tables import batches, events, waiting
from paraph.registry.templates import Templates
from paraph.registry.values import as_id, now, optional_text


class Batch:
    """One run over a table. Opening the same id again continues it."""

    def __init__(self, templates: Templates, id: str, name: str | None, actor: str | None) -> None:
        if as_id(id) != id:
            raise BadInput("A batch's id has up to 128 letters, digits, dots and dashes.")
        self.id = id
        self._name = optional_text(name, "batch's name")
        self._actor = actor
        self._database = templates.database
        self._models = templates.models
        self._model: str | None = None

    def record(self, assessments: Mapping[int, Assessment]) -> dict[int, Check | ParaphError]:
        """Record these rows in one transaction. A row recorded before keeps its first result."""
        if not assessments:
            return {}
        rows = sorted(assessments)
        model = self._begin(assessments[rows[0]].model)
        failed: dict[int, ParaphError] = {}
        with self._database.write() as connection:
            present = people.lock(
                connection, (token for each in assessments.values() for token in each.tokens)
            )
            verifier = self._models.current(connection)
            span = range(rows[0], rows[-1] + 1)
            for row in sorted(assessments.keys() - self._recorded(connection, span)):
                assessment = assessments[row]
                if assessment.model != model:
                    raise Conflict("The registry's model has changed since this batch began.")
                if erased := assessment.absent_from(present):
                    failed[row] = erased
                else:
                    act = Act(self._actor, batch=self.id, row=row)
                    Recorder(connection, verifier, assessment, act, queue=True).record()
            found = self._checks(connection, span)
        return {row: failed.get(row) or found[row] for row in rows}

    def enroll(self, drafts: Mapping[int, Draft]) -> dict[int, Enrolment | ParaphError]:
        """Store these enrolments in one transaction, each only once."""
        outcomes: dict[int, Enrolment | ParaphError] = {}
        with self._database.change() as connection:
            known = (people.find(connection, draft.person) for draft in drafts.values())
            people.lock(connection, (row.token for row in known if row))
            verifier = self._models.current(connection)
            for row in sorted(drafts):
                act = Act(self._actor, Once(f"\0{self.id} {row}"), self.id, row)
                try:
                    outcomes[row] = enrolment.store(connection, verifier, drafts[row], act)
                except ParaphError as error:
                    outcomes[row] = error
        return outcomes

    def recorded(self, rows: range) -> set[int]:
        """Which of these rows are in the audit trail."""
        with self._database.read() as connection:
            return self._recorded(connection, rows)

    def checks(self, rows: range) -> dict[int, Check]:
        """The checks recorded for these rows, with their outcome after any review."""
        with self._database.read() as connection:
            return self._checks(connection, rows)

    def _begin(self, model: str) -> str:
        """List the batch if it is new, and return the model that it began with."""
        if self._model is None:
            with self._database.change() as connection:
                began = connection.scalar(select(batches.c.model).where(batches.c.id == self.id))
                if began is None:
                    row = {"id": self.id, "name": self._name, "started": now(), "model": model}
                    connection.execute(batches.insert(), row)
            self._model = began or model
        return self._model

    def _within(self, rows: range) -> Any:
        return (events.c.batch == self.id) & events.c.batch_row.between(rows.start, rows.stop - 1)

    def _recorded(self, connection: Connection, rows: range) -> set[int]:
        return set(connection.scalars(select(events.c.batch_row).where(self._within(rows))))

    def _checks(self, connection: Connection, rows: range) -> dict[int, Check]:
        query = checks.CHECKS.where(self._within(rows)).order_by(events.c.batch_row)
        return {each.row: each for each in checks.many(connection, query) if each.row is not None}


def listing(connection: Connection) -> list[BatchInfo]:
    queued = select(func.count()).where(waiting.c.batch == batches.c.id).scalar_subquery()
    query = select(batches.c.id, batches.c.name, batches.c.started, queued).order_by(batches.c.seq)
    return [BatchInfo(*row) for row in connection.execute(query)]
