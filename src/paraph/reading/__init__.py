"""From what a caller hands over to pixels, pen points or numbers. One module per format."""

from paraph.reading.sources import Source

__all__ = ["Source"]
