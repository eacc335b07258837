"""The server's keys, of which only hashes are stored."""

import hashlib
import secrets

from sqlalchemy import bindparam, select

from paraph.errors import BadInput, Conflict, NotFound
from paraph.registry.database import Database
from paraph.registry.records import Key
from paraph.registry.reviews import Acting
from paraph.registry.tables import api_keys
from paraph.registry.values import clean_text, now

ROLES = ("verify", "review", "admin")

_MAX_NAME = 100
_KEYS = select(*api_keys.c["name", "role", "created", "revoked"])
_LIVE = _KEYS.where(api_keys.c.hash == bindparam("hash"), api_keys.c.revoked.is_(None))


class Keys:
    """`Registry.keys`. A name is never given out twice, since the audit trail goes by it."""

    def __init__(self, database: Database, acting: Acting) -> None:
        self._database = database
        self._acting = acting

    def create(self, name: str, role: str, actor: str | None = None) -> str:
        """Make a key and return its secret, which cannot be read again."""
        name, act = _key_name(name), self._acting(actor, None)
        if role not in ROLES:
            raise BadInput(f"A key's role is one of {', '.join(ROLES)}, not {role!r}.")
        secret = f"paraph_{secrets.token_urlsafe(32)}"
        with self._database.change() as connection:
            if connection.execute(_KEYS.where(api_keys.c.name == name)).first():
                raise Conflict(f"There is or was a key named {name!r}: choose another name.")
            key = {"name": name, "role": str(role)}
            connection.execute(api_keys.insert(), key | {"hash": _hash(secret), "created": now()})
            act.record(connection, "create_key", key)
        return secret

    def authenticate(self, secret: str) -> Key | None:
        """The key with this secret, unless it has been revoked."""
        with self._database.read() as connection:
            row = connection.execute(_LIVE, {"hash": _hash(secret)}).first()
        return Key(*row) if row else None

    def all(self) -> list[Key]:
        """Every key, the revoked ones too, oldest first."""
        with self._database.read() as connection:
            return [Key(*row) for row in connection.execute(_KEYS.order_by(api_keys.c.created))]

    def revoke(self, name: str, actor: str | None = None) -> None:
        name, act = _key_name(name), self._acting(actor, None)
        live = (api_keys.c.name == name) & api_keys.c.revoked.is_(None)
        with self._database.change() as connection:
            if not connection.execute(api_keys.update().where(live), {"revoked": now()}).rowcount:
                raise NotFound(f"No key in use is named {name!r}.")
            act.record(connection, "revoke_key", {"name": name})


def _key_name(name: str) -> str:
    name = clean_text(name, "key's name")
    if len(name) > _MAX_NAME or not name.isprintable():
        raise BadInput(f"A key's name has up to {_MAX_NAME} printable characters.")
    return name


def _hash(secret: str) -> bytes:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()
