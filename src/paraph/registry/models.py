"""The model that a registry uses: the shipped one, or a custom one stored inside it."""

from sqlalchemy import Connection, select

from paraph.registry import tables
from paraph.registry.audit import Act
from paraph.verification import Model, Verifier

#: The custom model's id, to read along with a person and so see a switch at no extra cost.
CUSTOM_ID = select(tables.model.c.id).scalar_subquery().label("custom")


class Models:
    """Keeps the current model loaded, and follows switches made by any process."""

    def __init__(self) -> None:
        self._loaded: tuple[str | None, Verifier] | None = None

    def current(self, connection: Connection) -> Verifier:
        return self.given(connection, connection.scalar(select(CUSTOM_ID)))

    def last_used(self, connection: Connection) -> Verifier:
        """For work that any model does alike."""
        return self._loaded[1] if self._loaded else self.current(connection)

    def given(self, connection: Connection, custom_id: str | None) -> Verifier:
        """The current verifier, for a caller who has just read `CUSTOM_ID`."""
        loaded = self._loaded
        if loaded is None or loaded[0] != custom_id:
            row = connection.execute(select(tables.model)).first()
            model = Model.from_bytes(row.data) if row else Model.shipped()
            loaded = self._loaded = (row.id if row else None, Verifier(model))
        return loaded[1]


def switch(connection: Connection, model: Model | None, act: Act) -> None:
    """Make this the current model; None is the shipped one, whichever a release ships."""
    shipped = Model.shipped().id
    old = connection.scalar(select(CUSTOM_ID)) or shipped
    new = model.id if model else shipped
    connection.execute(tables.model.delete())
    if model and new != shipped:
        connection.execute(tables.model.insert(), {"id": new, "data": model.to_bytes()})
    if new != old:
        act.record(connection, "switch_model", {"from": old, "to": new})
