"""`paraph model`: which model a registry uses."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paraph.cli.options import Db, Json, default_registry, open_registry
from paraph.cli.output import count, say, say_json, say_table

if TYPE_CHECKING:
    from paraph.registry import Registry
    from paraph.verification import Model

app = typer.Typer(name="model", help="Show a model's card, or switch a registry to another model.")

SHIPPED = "shipped"
_HELP = f"A file from `paraph train`, or `{SHIPPED}` for the one that comes with Paraph."


@app.command()
def show(
    model: Annotated[
        str | None, typer.Argument(metavar="MODEL", help=f"{_HELP} By default, the registry's.")
    ] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what a model was trained on, and on what terms."""
    if model is None and (db is not None or default_registry().exists()):
        with open_registry(db) as registry:
            chosen = registry.verifier.model
    else:
        chosen = _load(model or SHIPPED)
    shipped = chosen.id == _load(SHIPPED).id
    if as_json:
        say_json({"id": chosen.id, "shipped": shipped, "card": chosen.card})
    else:
        say(f"Model {chosen.id}{' (shipped)' if shipped else ''}")
        _say_card(chosen.card, "  ")


@app.command()
def use(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=_HELP)],
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Switch the registry to a model, and rebuild everybody's template. Nobody enrols again."""
    chosen = _load(model)
    # A model may have to come first: the shipped one cannot enrol measurements.
    with open_registry(db, create=model != SHIPPED) as registry:
        registry.use_model(None if model == SHIPPED else chosen)
        _rebuild(registry, as_json)


@app.command()
def rebuild(db: Db = None, as_json: Json = False) -> None:
    """Rebuild now the templates that an upgrade or an interrupted switch left outdated."""
    with open_registry(db) as registry:
        _rebuild(registry, as_json)


def _rebuild(registry: "Registry", as_json: bool) -> None:
    rebuilt = registry.rebuild(workers=os.cpu_count() or 1)
    model = registry.verifier.model.id
    if as_json:
        say_json({"model": model, "rebuilt": rebuilt})
    else:
        say(f"The registry uses model {model}. Rebuilt {count(rebuilt, 'template')}.")


def _load(model: str) -> "Model":
    from paraph.verification import Model

    return Model.shipped() if model == SHIPPED else Model.load(Path(model))


def _say_card(card: Mapping[str, Any], indent: str) -> None:
    for key, value in card.items():
        if isinstance(value, dict):
            say(f"{indent}{key}:")
            _say_card(value, indent + "  ")
        elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            say(f"{indent}{key}:")
            rows = ([_brief(row.get(name)) for name in value[0]] for row in value)
            say_table(list(value[0]), rows, indent + "  ")
        else:
            say(f"{indent}{key}: {_brief(value)}")


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return value if isinstance(value, str) else json.dumps(value)
