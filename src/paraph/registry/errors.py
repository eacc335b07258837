"""The errors after which the same call may succeed."""

from paraph.errors import RegistryError


class Unavailable(RegistryError):
    """The database is busy or out of reach for now."""


class Rebuilding(Unavailable):
    """Too many templates still wait to be rebuilt for the current model."""
