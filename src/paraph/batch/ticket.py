"""The note beside a results file that lets the same command take up its batch again.

The checks themselves are in the registry, under the batch's id and their row numbers. The ticket
holds that id, and what must stay the same for the rows to belong together.
"""

import hashlib
import json
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from paraph.errors import BadInput, Conflict
from paraph.files import replacing

FORMAT = 1

_CHANGES = {
    "registry": "it used another registry",
    "table": "the table has changed",
    "files": "a file that the table lists has changed",
    "model": "the model has changed",
    "policy": "it used other error rates",
}


@dataclass
class Ticket:
    """One batch, from its first row until its results are in place."""

    settings: dict[str, Any]
    name: str
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    #: SHA-256 of the results. It is noted just before they are put in place.
    results: str | None = None
    #: How many rows had each decision; noted with `results`.
    counts: dict[str, int] = field(default_factory=dict)
    #: Noted just after. If the results are then removed, the next run is a new batch.
    delivered: bool = False
    format: int = FORMAT

    @classmethod
    def beside(cls, output: Path) -> Self | None:
        """The ticket of an earlier run with this output, if there was one."""
        path = _place(output)
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] > FORMAT:
                raise BadInput(f"{path} is from a newer Paraph (format {fields['format']}).")
            return cls(**fields)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, TypeError, KeyError) as error:
            raise BadInput(f"{path} is damaged. Remove it to start the batch again.") from error

    def save(self, output: Path) -> None:
        with replacing(_place(output)) as file:
            file.write(json.dumps(asdict(self), indent=2).encode())

    def change(self, settings: dict[str, Any]) -> str | None:
        """What is not as it was when the batch began."""
        return next(
            (_CHANGES[key] for key in _CHANGES if self.settings[key] != settings[key]), None
        )


def earlier_ticket(output: Path, settings: dict[str, Any], restart: bool) -> Ticket | None:
    """The ticket to go on with, or None to begin. Anything that would lose or mix rows is refused.

    The ticket is `delivered` if the output already holds this very batch's results.
    """
    ticket = Ticket.beside(output)
    if is_taken(output):
        refusal = f"{output} already exists"
        if ticket is not None and output.is_file() and ticket.results == file_digest(output):
            change = ticket.change(settings)
            if change is None and not restart:
                ticket.delivered = True
                return ticket
            refusal += f", from an earlier batch{f' ({change})' if change else ''}"
        raise Conflict(f"{refusal}. Remove it, or choose another output.")
    if ticket is None or ticket.delivered or restart:
        return None
    if change := ticket.change(settings):
        raise Conflict(
            f"Cannot resume the unfinished batch for {output}: {change}. "
            "Undo that, or check every row again with --restart."
        )
    return ticket


def is_taken(output: Path) -> bool:
    """Whether writing here would destroy something. An empty file is only a reserved name."""
    return output.exists() and not (output.is_file() and output.stat().st_size == 0)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _place(output: Path) -> Path:
    return output.with_name(f".{output.name}.batch")
