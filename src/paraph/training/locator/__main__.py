"""Rebuild the locator's weights."""

import argparse
import sys
from pathlib import Path

from paraph.errors import ParaphError
from paraph.pages.locator import SHIPPED, save_weights
from paraph.training.locator.building import build


def main() -> None:
    parser = argparse.ArgumentParser("python -m paraph.training.locator", description=__doc__)
    parser.add_argument("signatures", type=Path, help="a folder of corpora of cropped signatures")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    try:
        save_weights(build(options.signatures, options.fonts, print), options.output)
    except (ParaphError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
