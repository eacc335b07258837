"""`python -m paraph` is the `paraph` command."""

import sys

from paraph.cli import main

if __name__ == "__main__":
    sys.exit(main())
