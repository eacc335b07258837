"""Finding signatures on a page, and telling their ink from what is printed there."""

from paraph.pages.search import find_in_box, find_on_page

__all__ = ["find_in_box", "find_on_page"]
