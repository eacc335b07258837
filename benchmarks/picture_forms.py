"""The forms in which one grey picture may arrive. The tests use these too."""

import base64
import io

import cv2
import numpy as np
from PIL import Image, ImageOps


def saved(image, file_format="PNG", **options):
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    image.save(buffer := io.BytesIO(), file_format, **options)
    return buffer.getvalue()


def paper_of(grey):
    return int(np.median(grey))


def exif_rotated(grey, file_format):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(grey), file_format, exif=exif, quality=95)


def transparent(grey, tone):
    return saved(np.dstack([np.full_like(grey, tone)] * 3 + [255 - grey]))


def inked(grey, colour):
    return np.uint8(np.rint(255 - (255 - grey[..., None]) * (1 - np.array(colour) / 255)))


def rescaled(grey, factor):
    size = (round(grey.shape[1] * factor), round(grey.shape[0] * factor))
    return saved(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS))


def tilted(grey, degrees):
    image = Image.fromarray(grey)
    return saved(image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=paper_of(grey)))


def photographed(grey):
    """Blue ink on lined paper, under the edge of a shadow."""
    grey = np.pad(grey, 80, constant_values=paper_of(grey))
    photo = inked(grey, (25, 35, 110)).astype(np.float32)
    for row in range(30, len(photo), max(grey.shape[1] // 11, 20)):
        photo[row : row + 2] *= (0.6, 0.7, 0.88)
    across = np.linspace(-1, 1, grey.shape[1]) + np.linspace(-0.3, 0.3, len(grey))[:, None]
    photo *= (0.9 - 0.35 * np.clip(5 * across, 0, 1))[..., None] * (1, 0.97, 0.9)
    photo = cv2.GaussianBlur(photo, (0, 0), 0.7) + np.random.default_rng(0).normal(
        0, 3, photo.shape
    )
    return saved(np.uint8(photo.clip(0, 255)), "JPEG", quality=88)


def two_level(grey):
    return Image.fromarray(cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]).convert("1")


LOSSLESS = {
    "BMP": lambda grey: saved(grey, "BMP"),
    "WebP": lambda grey: saved(grey, "WEBP", lossless=True),
    "RGB": lambda grey: saved(np.dstack([grey] * 3)),
    "palette": lambda grey: saved(Image.fromarray(grey).convert("P")),
    "CMYK": lambda grey: saved(Image.fromarray(grey).convert("CMYK"), "TIFF"),
    "16-bit": lambda grey: saved(grey.astype(np.uint16) * 257),
    "EXIF rotation": lambda grey: exif_rotated(grey, "PNG"),
    "EXIF rotation, TIFF": lambda grey: saved(np.rot90(grey), "TIFF", tiffinfo={0x0112: 6}),
    "transparent": lambda grey: transparent(grey, 0),
    "white on transparent": lambda grey: transparent(grey, 255),
    "light on dark": lambda grey: saved(ImageOps.invert(Image.fromarray(grey))),
    "blue ink": lambda grey: saved(inked(grey, (20, 40, 170))),
    "pencil": lambda grey: saved(inked(grey, (150, 150, 150))),
    "margins": lambda grey: saved(
        np.pad(grey, ((90, 333), (401, 57)), constant_values=paper_of(grey))
    ),
    "data: URL": lambda grey: "data:image/png;base64," + base64.b64encode(saved(grey)).decode(),
}

RESAMPLED = {
    "JPEG 90": lambda grey: saved(grey, "JPEG", quality=90),
    "EXIF rotation, JPEG": lambda grey: exif_rotated(grey, "JPEG"),
    "half size": lambda grey: rescaled(grey, 0.5),
    "double size": lambda grey: rescaled(grey, 2),
    "PDF": lambda grey: saved(grey, "PDF", resolution=300, quality=95),
    "PDF at 72 dpi": lambda grey: saved(grey, "PDF", quality=95),
}

DEGRADED = {
    "third size": lambda grey: rescaled(grey, 1 / 3),
    "fax": lambda grey: saved(two_level(grey), "TIFF", compression="group4"),
    "tilt 3 degrees": lambda grey: tilted(grey, 3),
    "photo on lined paper": photographed,
}
