"""One-file HTML reports: a shared shell, and plots that travel inside the page."""

import base64
import io
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["COLOURS", "figure", "inline", "literal", "page", "render"]

#: Okabe and Ito's palette, which stays distinct under colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__name__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(package: str, template: str, *, title: str, **context: object) -> str:
    """Fill a template from `package`'s templates folder, which may extend "page.html"."""
    return _environment(package).get_template(template).render(title=title, **context)


def page(title: str, body: Markup) -> str:
    """Put ready HTML in the shell."""
    return render(__name__, "page.html", title=title, body=body)


def figure(width: float = 6.0, height: float = 4.0) -> "Figure":
    """An empty figure, sized in inches, that pyplot knows nothing of."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=110, layout="constrained")


def literal(text: str) -> str:
    """A user's text for a plot, where dollar signs would otherwise start a formula."""
    return text.replace("$", r"\$")


def inline(picture: "Figure | bytes") -> str:
    """A figure, or the bytes of a PNG, as a `data:` URL."""
    if not isinstance(picture, bytes):
        buffer = io.BytesIO()
        picture.savefig(buffer, format="png")
        picture = buffer.getvalue()
    return "data:image/png;base64," + base64.b64encode(picture).decode()
