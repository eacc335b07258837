"""`paraph keys`: the keys that open the server."""

from enum import StrEnum
from typing import Annotated

import typer

from paraph.cli.options import Db, Json, open_registry
from paraph.cli.output import note, say, say_json, say_table

app = typer.Typer(name="keys", help="Create, list and revoke the server's keys.")

Name = Annotated[str, typer.Argument(help="The key's name, as the audit trail shows it.")]


class Role(StrEnum):
    VERIFY = "verify"
    REVIEW = "review"
    ADMIN = "admin"


@app.command()
def create(
    name: Name,
    role: Annotated[
        Role,
        typer.Option(
            help="verify: check, and see only the decision. review: also scores, people and the "
            "desk. admin: also enrol, erase and manage keys."
        ),
    ] = Role.VERIFY,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Create a key and print it. Only its hash is stored."""
    with open_registry(db, create=True) as registry:
        secret = registry.keys.create(name, role.value)
    if as_json:
        say_json({"name": name, "role": role, "key": secret})
    else:
        note(f"Created the {role} key {name}. It is shown only this once.")
        say(secret)


@app.command("list")
def list_keys(db: Db = None, as_json: Json = False) -> None:
    """List the keys, without their secrets."""
    with open_registry(db) as registry:
        keys = registry.keys.all()
    if as_json:
        say_json([key.to_dict() for key in keys])
    else:
        rows = [(k.name, k.role, k.created.date(), k.revoked and k.revoked.date()) for k in keys]
        say_table(["Name", "Role", "Created", "Revoked"], rows)


@app.command()
def revoke(name: Name, db: Db = None) -> None:
    """Revoke a key. A running server refuses it from the next request."""
    with open_registry(db) as registry:
        registry.keys.revoke(name)
    say(f"Revoked the key {name}.")
