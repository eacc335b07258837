"""The tables of the current format. Changing them takes a new revision in migrations/versions.

Rows of the tables marked "in place" must never be deleted or change size: see `columns`.
People are named by their random token everywhere but in `names`.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Row,
    Table,
    Text,
)

from paraph.registry.columns import Moment, Sealed, Words

AnyRow = Row[*tuple[Any, ...]]

metadata = MetaData()


def _seq() -> Column[int]:
    return Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _required(name: str, type_: Any, **options: Any) -> Column[Any]:
    return Column(name, type_, nullable=False, **options)


def _sparse_index(table: str, *columns: str, unique: bool = False) -> Index:
    """An index that leaves out the rows whose first column is empty.

    Only the migration states that condition: doing so here would import every dialect.
    """
    return Index(f"ix_{table}_{columns[0]}", *columns, unique=unique)


#: One row. Locking it puts changes to people and to the model in one order.
settings = Table(
    "settings",
    metadata,
    _required("spot_share", Double),
    _required("keep_days", Double),
    # The erasure whose bytes may still stand in the write-ahead log.
    Column("unscrubbed", Text),
)

#: The custom model, or no row while the shipped one is in use.
model = Table(
    "model", metadata, Column("id", Text, primary_key=True), _required("data", LargeBinary)
)

#: In place. The only link between a person's id and their token.
names = Table(
    "names",
    metadata,
    _seq(),
    _required("token", Text, index=True, unique=True),
    _required("lookup", LargeBinary, index=True, unique=True),
    _required("live", Boolean),
    _required("enrolled", Moment),
    _required("name", Words),
)

#: Each person as one object. `template` is empty if `model` could not describe the references.
people = Table(
    "people",
    metadata,
    Column("token", Text, primary_key=True),
    _required("revision", Text),
    _required("model", Text, index=True),
    Column("template", Sealed),
)

#: Each reference as first read.
specimens = Table(
    "specimens",
    metadata,
    _seq(),
    _required("person", Text, index=True),
    _required("id", Text),
    _required("kind", Text),
    _required("forgery", Boolean),
    _required("status", Text),
    Column("signed", Date),
    _required("added", Moment),
    _required("data", Sealed),
)

#: In place. A log that shortlists follow: a row with no space withdraws the person's earlier rows.
summaries = Table(
    "summaries",
    metadata,
    _seq(),
    _required("person", Text, index=True),
    Column("model", Text),
    Column("space", Text),
    Column("width", Integer),
    Column("vectors", LargeBinary),
)

#: In place. The acts of signing accepted so far. `seen` hashes the input and caller's reference.
fingerprints = Table(
    "fingerprints",
    metadata,
    _seq(),
    _required("person", Text, index=True),
    _required("seen", LargeBinary),
    _required("value", LargeBinary),
)

#: In place. The audit trail. `lookup` hashes `reference`; `once` and `request` hash an idempotency
#: key and what was asked under it.
events = Table(
    "events",
    metadata,
    _seq(),
    _required("id", Text, index=True, unique=True),
    _required("time", Moment),
    _required("action", Text),
    Column("person", Text),
    Column("decision", Text),
    Column("reason", Text),
    Column("about", Text),
    Column("batch", Text),
    Column("batch_row", BigInteger),
    Column("once", LargeBinary),
    Column("request", LargeBinary),
    Column("lookup", LargeBinary),
    Column("actor", Words),
    Column("reference", Words),
    Column("note", Words),
    Column("input", Words),
    _required("detail", JSON),
    _sparse_index("events", "person", "decision", "time"),
    _sparse_index("events", "about"),
    _sparse_index("events", "lookup"),
    _sparse_index("events", "once", unique=True),
    _sparse_index("events", "batch", "batch_row", unique=True),
)

#: The checks that wait for a reviewer, by their `seq` in `events`.
waiting = Table(
    "waiting",
    metadata,
    _seq(),
    Column("batch", Text, index=True),
    _required("reason", Text, index=True),
)

#: Signatures kept for review, with the fingerprint to remember if the reviewer accepts.
questioned = Table(
    "questioned",
    metadata,
    _seq(),
    _required("about", Text, index=True),
    Column("decided", Moment, index=True),
    Column("person", Text),
    _required("kind", Text),
    _required("data", Sealed),
    # These two follow `data`, so they lie behind its page of zeros.
    Column("seen", LargeBinary),
    Column("fingerprint", LargeBinary),
)

#: In place.
batches = Table(
    "batches",
    metadata,
    _seq(),
    _required("id", Text, index=True, unique=True),
    _required("started", Moment),
    _required("model", Text),
    Column("name", Words),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("name", Text, primary_key=True),
    _required("role", Text),
    _required("hash", LargeBinary, index=True, unique=True),
    _required("created", Moment),
    Column("revoked", Moment),
)
