"""Building the networks that find signatures on pages, from generated pages.

Run `python -m paraph.training.locator --help`.
"""
