"""Removing a person, and every mention of them."""

import os
import re
from functools import partial

from sqlalchemy import Connection, or_, select

from paraph.registry import checks, people, tables
from paraph.registry.audit import Act
from paraph.registry.columns import FILLER, overwrite, stored_bytes
from paraph.registry.database import Database
from paraph.registry.errors import Unavailable
from paraph.registry.tables import events, fingerprints, names, questioned, settings, waiting


def erase(database: Database, person: str, act: Act) -> None:
    with database.change() as connection:
        repeated, row = act.earlier(connection, "erase"), people.find(connection, person)
        if row and not repeated:
            people.lock(connection, [row.token])
            event_id, _ = act.record(connection, "erase", {}, person=row.token)
            _remove_person(connection, row.token)
            _anonymise_trail(connection, row.token, person)
            _strike_mentions(database, connection, person)
            connection.execute(settings.update(), {"unscrubbed": event_id})
    # If an earlier call was cut short, asking again finishes it though the person is gone.
    finish(database, wait=True)
    if not row and not repeated:
        raise people.unknown(person)


def finish(database: Database, *, wait: bool) -> None:
    """Empty the write-ahead log if it may still hold an erased person's bytes."""
    with database.read() as connection:
        due = connection.scalar(select(settings.c.unscrubbed))
    if due is None:
        return
    if database.scrub(wait=wait):
        with database.write() as connection:
            done = settings.update().where(settings.c.unscrubbed == due)
            connection.execute(done, {"unscrubbed": None})
    elif wait:
        raise Unavailable(
            f"A long read of {database.name}, such as an export, keeps an erased person's bytes "
            "in its files. Erase again once that read has ended."
        )


def _remove_person(connection: Connection, token: str) -> None:
    connection.execute(tables.people.delete().where(tables.people.c.token == token))
    connection.execute(tables.specimens.delete().where(tables.specimens.c.person == token))
    people.withdraw_summaries(connection, token)
    for column in fingerprints.c["seen", "value"]:
        overwrite(connection, column, fingerprints.c.person == token)
    named = names.c.token == token
    overwrite(connection, names.c.name, named)
    overwrite(connection, names.c.lookup, named, _random)
    connection.execute(names.update().where(named), {"live": False})


def _anonymise_trail(connection: Connection, token: str, person: str) -> None:
    theirs = checks.involving(token)
    ids = select(events.c.id).where(theirs).correlate(None)
    connection.execute(questioned.delete().where(questioned.c.about.in_(ids)))
    connection.execute(
        waiting.delete().where(waiting.c.seq.in_(select(events.c.seq).where(theirs)))
    )
    for rows in (theirs, events.c.about.in_(ids)):
        for column in events.c["reference", "note", "input"]:
            overwrite(connection, column, rows)
        overwrite(connection, events.c.lookup, rows, _random)
        overwrite(connection, events.c.actor, rows, partial(strike, person))


def _strike_mentions(database: Database, connection: Connection, person: str) -> None:
    """Other people's notes and references may name this one. They keep all their other words."""
    spellings = sorted({person, person.lower(), person.upper(), person.title()})
    for column in (events.c.reference, events.c.note, tables.batches.c.name):
        mentions = or_(*(database.holds(stored_bytes(column), each.encode()) for each in spellings))
        overwrite(connection, column, mentions, partial(strike, person))


def strike(person: str, stored: bytes) -> bytes:
    """Fill in each mention of an id, but not where it is part of a longer word or number."""
    text = stored.decode(errors="surrogateescape")

    def filled(found: re.Match[str]) -> str:
        before, after = text[: found.start()][-1:], text[found.end() :][:1]
        if _runs_on(before, found[0][0]) or _runs_on(found[0][-1], after):
            return found[0]
        return (FILLER * len(found[0].encode())).decode(errors="surrogateescape")

    return re.sub(re.escape(person), filled, text, flags=re.IGNORECASE).encode(
        errors="surrogateescape"
    )


def _runs_on(first: str, second: str) -> bool:
    """Whether two characters belong to one word. Scripts without case often have no spaces."""
    if first.isdigit() or second.isdigit():
        return first.isdigit() and second.isdigit()
    return (first.islower() or first.isupper()) and (
        second.islower() or (first.isupper() and second.isupper())
    )


def _random(old: bytes) -> bytes:
    return os.urandom(len(old))
