"""Rebuild the locator's networks."""

import argparse
import sys
from pathlib import Path

from paraph.errors import ParaphError
from paraph.pages.networks import SHIPPED
from paraph.training.locator.building import build


def main() -> None:
    parser = argparse.ArgumentParser("python -m paraph.training.locator", description=__doc__)
    parser.add_argument("signatures", type=Path, help="a folder of corpora of cropped signatures")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="a folder for the networks")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--effort", type=float, default=1, help="multiplies the time spent")
    options = parser.parse_args()
    try:
        build(options.signatures, options.fonts, options.output, options.effort, print)
    except (ParaphError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
