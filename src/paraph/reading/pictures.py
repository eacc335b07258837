"""Picture files and pictures in memory, as upright 8-bit pixels on opaque paper."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from paraph.errors import BadInput, ParaphError, TooLarge
from paraph.reading.limits import MAX_PAGES, MAX_PIXELS, check_pages, check_pixels

#: (height, width) grey or (height, width, 3) red, green, blue.
Pixels = NDArray[np.uint8]

_MAGIC = {
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"II+\0": "TIFF",
    b"MM\0+": "TIFF",
    b"GIF8": "GIF",
}
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_WARNING_FILTERS = threading.Lock()


def picture_format(data: bytes) -> str | None:
    """Pillow's name for the format of these bytes, or None if they are no picture that we read."""
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "WEBP"
    if data[:2] == b"BM" and data[15:18] == b"\0\0\0":
        return "BMP"
    if data[4:8] == b"ftyp":
        return "HEIF" if data[8:12] in _HEIF_BRANDS else "AVIF" if data[8:11] == b"avi" else None
    return next((name for magic, name in _MAGIC.items() if data.startswith(magic)), None)


class PictureFile:
    """The pages of a picture file, decoded one at a time. Only a TIFF has more than one."""

    def __init__(self, data: bytes, file_format: str) -> None:
        if file_format == "HEIF":
            import pi_heif

            pi_heif.register_heif_opener()
        self._format = file_format
        # Pillow warns of what we are about to refuse by name: a huge or a damaged header.
        with _damage(file_format), _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
            self._image = Image.open(io.BytesIO(data), formats=[file_format])
            self._frames = self._page_frames() if file_format == "TIFF" else [self._image.tell()]

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: int) -> Pixels:
        frame = self._frames[index]
        with _damage(self._format):
            self._image.seek(frame)
            check_pixels(*self._image.size)
            self._image.load()
            ImageOps.exif_transpose(self._image, in_place=True)
            return _square(_flatten(self._image), self._image.info.get("dpi"))

    def _page_frames(self) -> list[int]:
        frames = []
        for frame in range(MAX_PAGES + 1):
            try:
                self._image.seek(frame)
            except EOFError:
                break
            check_pages(frame + 1)
            check_pixels(*self._image.size)
            is_thumbnail = self._image.getexif().get(254, 0) & 1
            if not is_thumbnail:
                frames.append(frame)
        return frames or [0]


def image_pixels(image: Image.Image) -> Pixels:
    """The pixels of a Pillow image, which is left as it was."""
    check_pixels(*image.size)
    if 0 in image.size:
        raise BadInput("The picture is empty.")
    with _damage(image.format or "picture"):
        return _square(_flatten(ImageOps.exif_transpose(image)), image.info.get("dpi"))


def array_pixels(array: NDArray[Any]) -> Pixels:
    """The pixels of a grey, grey and alpha, RGB or RGBA array of any depth."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not shaped or array.size == 0 or array.dtype.kind not in "buif":
        raise BadInput(
            "An image array holds numbers in the shape (height, width) or (height, width, 3 or 4), "
            f"not {array.dtype} in the shape {array.shape}."
        )
    check_pixels(array.shape[1], array.shape[0])
    return _flatten(Image.fromarray(_eight_bits(array)))


@contextmanager
def _damage(file_format: str) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        limit = MAX_PIXELS // 10**6
        raise TooLarge(f"The picture has more pixels than the limit of {limit} million.") from error
    except MemoryError as error:
        raise TooLarge("There is not enough memory to decode the picture.") from error
    except ParaphError:
        raise
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types
        raise BadInput(f"The {file_format} file is truncated or damaged.") from error


def _flatten(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        return _eight_bits(np.asarray(image))
    if image.has_transparency_data:
        image = _on_paper(image.convert("RGBA"))
    elif image.mode == "P" and _has_grey_palette(image):
        image = image.convert("L")
    mode = "L" if image.mode in ("1", "L") else "RGB"
    pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    return pixels


def _has_grey_palette(image: Image.Image) -> bool:
    palette = image.getpalette() or []
    return palette[0::3] == palette[1::3] == palette[2::3]


def _on_paper(image: Image.Image) -> Image.Image:
    """Lay a picture on white, or on black if all that it shows is light ink."""
    alpha = image.getchannel("A")
    opacity = np.array(alpha.histogram())
    shown = np.array(image.convert("L").histogram(alpha))
    is_ink_only = opacity[:128].sum() > opacity[128:].sum()
    is_light = shown[:160].sum() < 0.02 * shown.sum()
    paper = Image.new("RGB", image.size, "black" if is_ink_only and is_light else "white")
    paper.paste(image, mask=alpha)
    return paper


def _eight_bits(array: NDArray[Any]) -> Pixels:
    if array.dtype == np.uint8:
        return array
    values = array.astype(np.float32)
    if not np.isfinite(values).all():
        raise BadInput("The picture holds NaN or infinite values.")
    values -= min(values.min(), 0)
    top = float(values.max())
    full = 1 if top <= 1 else 255 if top <= 255 else 65535 if 2**14 <= top <= 65535 else top
    values *= 255 / full
    pixels: Pixels = np.rint(values, out=values).astype(np.uint8)
    return pixels


def _square(pixels: Pixels, dpi: tuple[float, float] | None) -> Pixels:
    """Stretch a fax's rows, which are twice as far apart as its columns."""
    across, down = map(float, dpi or (1, 1))
    if not (down > 0 and 1.5 < across / down < 2.5):
        return pixels
    size = (pixels.shape[1], round(pixels.shape[0] * across / down))
    check_pixels(*size)
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR))
