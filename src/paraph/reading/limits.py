"""How much one input may hold. Each limit is checked before the memory is spent."""

from paraph.errors import TooLarge

MAX_BYTES = 256 * 2**20
MAX_PIXELS = 80_000_000
MAX_SIDE = 30_000
MAX_PAGES = 500


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise TooLarge(f"The file is larger than the limit of {MAX_BYTES // 2**20} MiB.")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise TooLarge(
            f"The picture has {width:,} x {height:,} pixels; the limit is "
            f"{MAX_PIXELS // 10**6} megapixels, and {MAX_SIDE:,} pixels a side."
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"The document has more pages than the limit of {MAX_PAGES}.")
