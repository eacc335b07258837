"""An evaluation as tables of text, for the terminal and for the report alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from paraph.evaluation.figures import Figures, Shares
from paraph.evaluation.running import Evaluation
from paraph.verification import GUARDS

_UNMEASURED = "-"


class Section(NamedTuple):
    """One table, with a line that says how to read it."""

    title: str
    note: str
    headings: Sequence[str]
    rows: list[list[str]]


def settings(evaluation: Evaluation) -> str:
    """The model and the protocol, in a line."""
    protocol, policy = evaluation.protocol, evaluation.protocol.policy
    parts = [
        f"Model {evaluation.model.id}",
        f"{protocol.draws} draw{'s' * (protocol.draws > 1)}",
        f"seed {protocol.seed}",
        protocol.across_sittings and "across sittings",
        protocol.known_forgeries and f"up to {protocol.known_forgeries} known forgeries enrolled",
        protocol.alteration and f"inputs {protocol.alteration}",
        evaluation.references_from and f"references from {evaluation.references_from}",
        *(f"{name} {rate:g}" for name, rate in vars(policy).items() if rate is not None),
    ]
    return ", ".join(str(part) for part in parts if part) + "."


def sections(evaluation: Evaluation) -> list[Section]:
    """The tables that have something to show."""
    return [section for section in _sections(evaluation) if section.rows]


def percent(share: float | None, places: int = 2) -> str:
    return _UNMEASURED if share is None else f"{100 * share:.{places}f}"


def _sections(evaluation: Evaluation) -> Iterator[Section]:
    def rows(cells: Callable[[Figures], list[str]], screen: bool = True) -> list[list[str]]:
        # Two numbers of references can come to the same in a small corpus.
        distinct = {
            (f.corpus, f.enrolled): f for f in evaluation.verification if f.screen == screen
        }
        return [[name, str(count), *cells(f)] for (name, count), f in distinct.items()]

    start = ("Corpus", "Refs")
    fired = [code for code in GUARDS if any(code in f.reasons for f in evaluation.verification)]
    yield Section(
        "Equal error rates (%)",
        "Genuine against skilled forgeries with one threshold for all (EER) and with each "
        "writer's best, then against random forgeries. Cllr is in bits.",
        (*start, "Writers", "EER", "95% interval", "Per writer", "Random", "Cllr", "Min Cllr"),
        rows(_errors),
    )
    yield Section(
        "Decisions (%)",
        "Accepted / reviewed / rejected. FMR is skilled forgeries accepted or refused; FNMR is "
        "genuine signatures not accepted.",
        (*start, "Genuine", "Skilled", "Random", "FMR", "FNMR"),
        rows(lambda f: [*map(_decisions, _truths(f)), percent(f.fmr), percent(f.fnmr)]),
    )
    yield Section(
        "Rejected by stage 1 (%)",
        "These checks end at the screen, before the judge.",
        (*start, "Genuine", "Skilled", "Random"),
        rows(lambda f: [percent(each.stage1 if each else None) for each in _truths(f)]),
    )
    yield Section(
        "Without stage 1 (%)",
        "The same checks, all sent to the judge. Accepted / reviewed / rejected.",
        (*start, "EER", "Random EER", "Genuine", "Skilled", "Random"),
        rows(
            lambda f: [percent(f.eer), percent(f.random_eer), *map(_decisions, _truths(f))], False
        ),
    )
    yield Section(
        "Processor time of a check (ms)",
        "After the file has been read.",
        ("Corpus", "Questioned", "With stage 1", "Without"),
        [[name, truth, f"{on:.2f}", f"{off:.2f}"] for name, truth, on, off in evaluation.costs],
    )
    yield Section(
        "Guards that fired on genuine signatures (%)",
        "Held and duplicate are shares of references; the rest are shares of checks. A guard "
        "with no column never fired.",
        (*start, "Held", "Duplicate", "Refused", *fired),
        rows(lambda f: _guards(f, fired)),
    )
    yield Section(
        "Identification among all writers (%)",
        f"Up to {evaluation.protocol.usual} references each. FNIR is enrolled writers not named; "
        "FPIR is strangers given a name.",
        ("Corpus", "Searches", "Rank 1", "FNIR", "FPIR"),
        [[name, str(n), *map(percent, rates)] for name, n, *rates in evaluation.identification],
    )


def _truths(figures: Figures) -> tuple[Shares | None, ...]:
    return figures.genuine, figures.skilled, figures.random


def _errors(figures: Figures) -> list[str]:
    return [
        str(figures.writers),
        percent(figures.eer),
        "-".join(percent(end, 1) for end in figures.eer_interval or (None,)),
        percent(figures.per_writer_eer),
        percent(figures.random_eer),
        *(
            _UNMEASURED if bits is None else f"{bits:.3f}"
            for bits in (figures.cllr, figures.min_cllr)
        ),
    ]


def _decisions(shares: Shares | None) -> str:
    if shares is None:
        return _UNMEASURED
    return " / ".join(map(percent, (shares.accept, shares.review, shares.reject)))


def _guards(figures: Figures, codes: list[str]) -> list[str]:
    refused = figures.genuine.refused if figures.genuine else None
    shares = [figures.enrolment["held"], figures.enrolment["duplicate"], refused]
    return [percent(share) for share in shares + [figures.reasons.get(code, 0) for code in codes]]
