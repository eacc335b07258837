"""Errors of the neural library, and the base that the rest of Paraph shares with it."""


class ParaphError(Exception):
    """Base of every error that a user can cause. Its message is one line that names the cause."""


class NetworkError(ParaphError, ValueError):
    """A network was given a shape, a setting, data or a file that it cannot use."""


class NotTrained(NetworkError):
    """A network was asked for an answer before it had learned anything."""


class Diverged(NetworkError):
    """Training blew up. The network keeps the weights that it had before."""


def require_trained(learner: object, trained: bool) -> None:
    if not trained:
        raise NotTrained(f"This {type(learner).__name__} is not trained: call train first.")
