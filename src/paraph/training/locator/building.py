"""The steps that build the locator. Each has a seed of its own."""

import tempfile
from pathlib import Path

from paraph.errors import BadInput
from paraph.pages import networks
from paraph.training.locator.chooser import fit_chooser, fresh_pages, marks_on
from paraph.training.locator.cleaner import fit_cleaner
from paraph.training.locator.dice import Dice
from paraph.training.locator.fitting import Report
from paraph.training.locator.lettering import find_fonts
from paraph.training.locator.reader import fit_reader
from paraph.training.locator.spotter import fit_spotter
from paraph.training.locator.stock import gather_stock


def build(signatures: Path, fonts: Path, output: Path, effort: float, report: Report) -> None:
    """Write the networks into a folder. `effort` multiplies the length of every step."""
    found = find_fonts(fonts)
    if not found.printed or not found.hand:
        raise BadInput(f"{fonts} lacks the fonts listed in docs/pictures.md.")
    output.mkdir(parents=True, exist_ok=True)

    def scaled(count: int) -> int:
        return max(round(effort * count), 12)

    stock = gather_stock(Dice(1), signatures, found, each=scaled(1500))
    # The chooser fits one spotter only, so the folder is left alone until all are ready.
    with tempfile.TemporaryDirectory(dir=output) as name:
        folder = Path(name)
        spotter, reader, cleaner = (
            each.moved_to(folder) for each in (networks.spotter, networks.reader, networks.cleaner)
        )
        report("Spotter")
        fit_spotter(stock, scaled(72_000), report).export(spotter.path)
        report("Reader")
        fit_reader(stock, scaled(16_000), report).export(reader.path)
        report("Chooser")
        chooser = fit_chooser(*marks_on(fresh_pages(stock, scaled(14_000)), spotter, reader))
        chooser.save(folder / networks.CHOOSER.name)
        report("Cleaner")
        fit_cleaner(stock, scaled(62_000), report).export(cleaner.path)
        for path in list(folder.iterdir()):
            path.replace(output / path.name)
