"""Showing the answer to a check, and exiting with its status."""

from typing import TYPE_CHECKING, NoReturn

import typer

from paraph.cli.output import say, say_json

if TYPE_CHECKING:
    from paraph.registry import JointResult
    from paraph.signatures import Place
    from paraph.verification import Result

STATUS = {"accept": 0, "reject": 1, "review": 3}
_COLOURS = {"accept": "green", "reject": "red", "review": "yellow"}


def conclude(result: "Result | JointResult", as_json: bool) -> NoReturn:
    """Print a result, and end the command with the status of its decision."""
    if as_json:
        say_json(result.to_dict())
    else:
        say_result(result)
        if result.check_id:
            say(f"  check {result.check_id}")
    raise typer.Exit(STATUS[result.decision])


def say_result(result: "Result | JointResult", indent: str = "") -> None:
    """The decision, the reasons for it, and the signatures or signatories behind it."""
    from paraph.verification import Result

    headline = result.decision.upper()
    if isinstance(result, Result):
        headline += f"  {_figures(result)}"
    say(indent + headline, colour=_COLOURS[result.decision])
    for reason in result.reasons:
        say(f"{indent}  {reason}")
    if not isinstance(result, Result):
        for signatory in result.signatories:
            say(f"{indent}  {signatory.person}: {_line(signatory.result)}")
    elif result.signatures:
        for each in result.signatures:
            say(f"{indent}  {_line(each)}")
    elif result.place:
        say(f"{indent}  Found on {where(result.place)}.")


def where(place: "Place") -> str:
    """A place in the words of `--page` and `--box`."""
    return f"page {place.page}, box {','.join(map(str, place.box))}"


def _figures(result: "Result") -> str:
    # Rounding must not claim certainty.
    confidence = min(max(result.confidence, 0.001), 0.999)
    bound = ">" if confidence < result.confidence else "<" if confidence > result.confidence else ""
    return f"score {result.score:+.2f}, {bound}{confidence:.1%} genuine, stage {result.stage}"


def _line(result: "Result | None") -> str:
    if result is None:
        return "no signature found"
    place = f" ({where(result.place)})" if result.place else ""
    return f"{result.decision}, score {result.score:+.2f}{place}"
