"""The errors that a user can cause."""

from paraph.neural.errors import ParaphError

__all__ = [
    "BadInput",
    "Conflict",
    "ModelError",
    "NoSignature",
    "NotFound",
    "ParaphError",
    "RegistryError",
    "TooLarge",
]


class BadInput(ParaphError):
    """A file, a table or an argument cannot be read or used."""


class TooLarge(BadInput):
    """The input is past a stated limit."""


class NoSignature(ParaphError):
    """The input holds no usable signature."""


class NotFound(ParaphError):
    """No person, reference or check has this id."""


class Conflict(ParaphError):
    """The change collides with one made earlier."""


class RegistryError(ParaphError):
    """The registry cannot be opened or written."""


class ModelError(ParaphError):
    """A model cannot be read or built, or does not cover what was asked of it."""
