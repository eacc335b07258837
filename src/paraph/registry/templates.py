"""Loading people's templates, and rebuilding those that another model made."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from paraph.errors import ModelError, ParaphError
from paraph.intake import Progress
from paraph.registry import people
from paraph.registry.audit import Act
from paraph.registry.database import Database
from paraph.registry.models import Models
from paraph.registry.people import Packed
from paraph.registry.tables import AnyRow
from paraph.verification import Template, Verifier

_LOG = logging.getLogger("paraph")
#: People fetched at a time. Each is saved in a transaction of their own.
_CHUNK = 64


def readable(stored: bytes | None) -> Template | None:
    """The template, unless it is missing, damaged or in another release's layout."""
    with suppress(ParaphError, LookupError, TypeError, ValueError):
        return None if stored is None else Template.from_bytes(stored)
    return None


class Templates:
    def __init__(self, database: Database, actor: str | None, progress: Progress | None) -> None:
        self.database = database
        self.models = Models()
        self.progress: Progress = progress or (lambda done, total: None)
        self._act = Act(actor)
        self._announced: str | None = None

    def verifier(self) -> Verifier:
        with self.database.read() as connection:
            return self.models.current(connection)

    def load(self, persons: Sequence[str]) -> tuple[Verifier, dict[str, Template]]:
        """The current verifier, and these people's templates for its model, by token."""
        with self.database.read() as connection:
            rows = [people.require(connection, person, template=True) for person in persons]
            verifier = self.models.given(connection, rows[0].custom)
        return verifier, {row.token: self.unpack(verifier, row) for row in rows}

    def unpack(self, verifier: Verifier, row: AnyRow) -> Template:
        """A person's template for this verifier's model, rebuilt now if the stored one is not."""
        if row.model == verifier.model.id and (template := readable(row.template)):
            return template
        rebuilt = self._rebuild(verifier, row)
        if isinstance(rebuilt, ParaphError):
            raise rebuilt
        return rebuilt

    def outdated(self) -> int:
        with self.database.read() as connection:
            return people.count_outdated(connection, self.models.current(connection).model.id)

    def rebuild_all(self, workers: int = 1) -> int:
        """Rebuild until nobody is left, even if the model is switched again on the way."""
        done, total = 0, self.outdated()
        while True:
            with self.database.read() as connection:
                verifier = self.models.current(connection)
                rows = people.outdated(connection, verifier.model.id, _CHUNK)
            if not rows:
                return done
            total = max(total, done + len(rows))
            self.rebuild_some(verifier, rows, workers, done, total)
            done += len(rows)

    def rebuild_some(
        self, verifier: Verifier, rows: Sequence[AnyRow], workers: int, done: int, total: int
    ) -> None:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(max(workers, 1)) as pool:
            try:
                rebuilt = pool.map(lambda row: self._rebuild(verifier, row), rows)
                for count, _ in enumerate(rebuilt, done + 1):
                    self.progress(count, total)
            finally:
                pool.shutdown(cancel_futures=True)

    def _rebuild(self, verifier: Verifier, row: AnyRow) -> Template | ParaphError:
        """A failure is saved too, so that one person cannot keep a rebuild from ending."""
        model = verifier.model.id
        self._announce(model)
        with self.database.read() as connection:
            references = people.stored_references(connection, row.token)
        if not references:
            return people.unknown(row.name)
        outcome: Template | ParaphError
        try:
            outcome = verifier.template([people.unpacked(each) for each in references])
            packed = Packed.of(outcome)
        except ParaphError as error:
            packed = Packed(model)
            outcome = ModelError(
                f"Model {model} cannot use the references of {row.name!r}: {error}"
            )
            if row.model == model:
                return outcome
            _LOG.warning("Model %s cannot use the references of token %s.", model, row.token)
        with self.database.change() as connection:
            found = people.find(connection, row.name)
            untouched = found is not None and found.revision == row.revision
            if untouched and self.models.current(connection).model.id == model:
                people.update(connection, row.token, packed)
                detail = {"from": row.model, "to": model, "usable": packed.template is not None}
                self._act.record(connection, "rebuild", detail, person=row.token)
        return outcome

    def _announce(self, model: str) -> None:
        if self._announced != model:
            self._announced = model
            _LOG.warning("Rebuilding templates from the stored references, for model %s.", model)
