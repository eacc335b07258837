"""Checking every row of a table.

Workers only read the registry. This process records their findings in row order, a chunk to a
transaction, so the results do not depend on how many workers there were.
"""

import hashlib
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import asdict, astuple, dataclass
from datetime import datetime
from functools import partial
from io import BufferedRandom
from pathlib import Path
from stat import S_ISREG
from typing import Any

from paraph.batch.listing import Listing, open_listing
from paraph.batch.requests import Request, Requests
from paraph.batch.ticket import Ticket, earlier_ticket, file_digest, is_taken
from paraph.batch.workers import RegistryHandle, Work, patiently
from paraph.batch.writing import Cell, refuse_clash, writer_for
from paraph.errors import BadInput, Conflict, ParaphError
from paraph.files import replacing
from paraph.pools import Pool, chunked, open_pool
from paraph.reading.tables import Row
from paraph.registry import Assessment, Check, JointResult, Registry
from paraph.verification import Policy

COLUMNS = ("decision", "score", "reason", "check_id", "error")
_CHUNK_ROWS = 32

Outcome = Check | ParaphError


@dataclass(frozen=True)
class Summary:
    """How many rows of a batch had each outcome."""

    #: What the review desk calls this batch.
    name: str
    id: str
    accept: int = 0
    review: int = 0
    reject: int = 0
    error: int = 0
    #: Rows that an earlier run had checked. They are among the counts above.
    resumed: int = 0

    @property
    def rows(self) -> int:
        return self.accept + self.review + self.reject + self.error

    def to_dict(self) -> dict[str, Any]:
        """The summary as JSON values."""
        return asdict(self) | {"rows": self.rows}


def run_batch(
    registry: Registry,
    table: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    max_false_accept: float | None = None,
    max_false_reject: float | None = None,
    name: str | None = None,
    restart: bool = False,
    executor: Executor | str | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Summary:
    """Check each row of `table` and write one row for it to `output`, which appears when whole.

    After an interruption the same call goes on where it stopped; `restart` begins a new batch.
    `executor` is any executor or the address of a Dask scheduler, and by default a process a core.
    """
    table, output = Path(table), Path(output)
    policy = Policy(max_false_accept, max_false_reject)
    registry.verifier.validate(policy)
    total, files = _survey(table, policy)
    write = writer_for(output, total)
    settings = {
        # A file goes by its absolute path, and a URL by its name, which has no password.
        "registry": registry.name if "://" in registry.location else registry.location,
        "table": file_digest(table),
        "files": files,
        "model": registry.verifier.model.id,
        "policy": list(astuple(policy)),
    }
    earlier = earlier_ticket(output, settings, restart)
    if earlier is not None and earlier.delivered:
        earlier.save(output)
        return Summary(earlier.name, earlier.id, **earlier.counts, resumed=total)
    ticket = earlier or Ticket(settings, name or f"{table.stem} {datetime.now():%Y-%m-%d %H:%M:%S}")
    run = _Run(registry, ticket, policy, total, resuming=earlier is not None)
    try:
        # The scratch file has no name, so a kill leaves nothing behind.
        with (
            tempfile.TemporaryFile(dir=output.parent) as scratch,
            open_pool(executor, workers, total) as pool,
            open_listing(table) as listing,
            closing(run.rows(listing, pool, progress)) as rows,
        ):
            ticket.save(output)
            write(scratch, [*listing.header, *_columns(Requests(listing, policy))], rows)
            if file_digest(table) != settings["table"]:
                raise Conflict(f"{table} changed while it was being checked.")
            ticket.counts = dict(run.counts)
            _deliver(scratch, output, ticket)
    except OSError as error:
        raise BadInput(f"Cannot write {output}: {error.strerror or error}.") from error
    return Summary(ticket.name, ticket.id, **ticket.counts, resumed=run.resumed)


def _survey(table: Path, policy: Policy) -> tuple[int, str]:
    """Read the table through: how many rows it has, and a digest of its files' sizes and times."""
    stamps = hashlib.sha256()
    total = 0
    with open_listing(table) as listing:
        refuse_clash(table, listing.header, _columns(Requests(listing, policy)))
        for row in listing:
            total += 1
            stamps.update(_stamp(listing.path(row)))
    return total, stamps.hexdigest()


def _stamp(path: Path) -> bytes:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return b"\n"
    return b"%d %d\n" % (status.st_size, status.st_mtime_ns) if S_ISREG(status.st_mode) else b"\n"


def _columns(requests: Requests) -> tuple[str, ...]:
    return (*COLUMNS, "signed_by") if requests.joint else COLUMNS


def _deliver(scratch: BufferedRandom, output: Path, ticket: Ticket) -> None:
    if is_taken(output):
        raise Conflict(f"{output} appeared during the batch. Move it, and run the same command.")
    scratch.seek(0)
    ticket.results = hashlib.file_digest(scratch, "sha256").hexdigest()
    ticket.save(output)
    scratch.seek(0)
    with replacing(output) as file:
        shutil.copyfileobj(scratch, file)
    ticket.delivered = True
    ticket.save(output)


class _Run:
    """One pass over the table. Rows that the registry already holds are not checked again."""

    def __init__(
        self, registry: Registry, ticket: Ticket, policy: Policy, total: int, resuming: bool
    ) -> None:
        self._registry = registry
        self._batch = registry.batch(ticket.id, ticket.name)
        self._policy = policy
        self._total = total
        self._resuming = resuming
        self.counts: Counter[str] = Counter()
        self.resumed = 0

    def rows(
        self, listing: Listing, pool: Pool, progress: Callable[[int, int], None] | None
    ) -> Generator[list[Cell], None, None]:
        requests = Requests(listing, self._policy)
        size = pool.chunk_size(self._total, _CHUNK_ROWS)
        chunks = (self._plan(rows, requests) for rows in chunked(listing, size))
        if progress and self._total:
            progress(0, self._total)
        with closing(pool.run(Work(RegistryHandle(self._registry), _assess), chunks)) as done:
            for (rows, known), found in done:
                outcomes = known | found | self._record(found)
                for number, row in rows.items():
                    cells = _cells(outcomes[number])
                    self.counts[str(cells[0] or "error")] += 1
                    yield [*row.cells, *cells[: len(_columns(requests))]]
                if progress:
                    progress(max(rows), self._total)

    def _plan(
        self, rows: dict[int, Row], requests: Requests
    ) -> tuple[tuple[dict[int, Row], dict[int, Outcome]], dict[int, Request]]:
        """Part the rows whose outcome is known from those that need a worker."""
        known: dict[int, Outcome] = {}
        if self._resuming:
            known |= patiently(partial(self._batch.checks, range(min(rows), max(rows) + 1)))
            self.resumed += len(known)
        jobs = {}
        for number in sorted(rows.keys() - known.keys()):
            try:
                jobs[number] = requests.read(rows[number])
            except BadInput as error:
                known[number] = error
        return (rows, known), jobs

    def _record(self, found: dict[int, Assessment | ParaphError]) -> dict[int, Outcome]:
        assessed = {row: each for row, each in found.items() if not isinstance(each, ParaphError)}
        return patiently(partial(self._batch.record, assessed))


def _assess(registry: Registry, request: Request) -> Assessment:
    path, page, box = request.document
    return registry.assess(
        request.people,
        path,
        required=request.required,
        page=page,
        box=box,
        reference=request.reference,
        **asdict(request.policy),
    )


def _cells(outcome: Outcome) -> list[Cell]:
    """The values of `COLUMNS`, and then who signed."""
    if isinstance(outcome, ParaphError):
        return [None, None, None, None, str(outcome), None]
    signed_by = None
    if isinstance(outcome.result, JointResult):
        signed_by = "|".join(
            each.person or "(erased)"
            for each in outcome.result.signatories
            if each.result is not None and each.result.decision == "accept"
        )
    score = None if outcome.score is None else round(outcome.score, 3)
    reason = outcome.reasons[0].code if outcome.reasons else None
    return [str(outcome.decision), score, reason, outcome.id, None, signed_by]
