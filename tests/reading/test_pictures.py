import io
import runpy
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from paraph.errors import BadInput, NoSignature, ParaphError, TooLarge
from paraph.intake import gather, preview
from paraph.reading import limits
from paraph.scans.ink import extract_ink
from paraph.signatures import Scan
from paraph.synthetic import Signer

FORMS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/picture_forms.py"))
saved = FORMS["saved"]
GREY = Signer(3).scan(0).pixels


def mask_of(source):
    (scan,) = gather(source).signatures
    return extract_ink(scan).mask


def agreement(mask, other, slack):
    """The share of either mask's ink that lies within `slack` pixels of the other's."""
    other = cv2.resize(other, mask.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    near = np.ones((2 * slack + 1,) * 2, np.uint8)
    return min(cv2.dilate(b, near)[a > 0].mean() for a, b in ((mask, other), (other, mask)))


@pytest.mark.parametrize("form", FORMS["LOSSLESS"])
def test_a_lossless_form_gives_the_same_ink(form):
    assert agreement(mask_of(GREY), mask_of(FORMS["LOSSLESS"][form](GREY)), slack=0) > 0.97


@pytest.mark.parametrize("form", [*FORMS["RESAMPLED"], "third size", "fax", "photo on lined paper"])
def test_a_lossy_form_gives_the_same_strokes(form):
    source = (FORMS["RESAMPLED"] | FORMS["DEGRADED"])[form](GREY)
    assert agreement(mask_of(GREY), mask_of(source), slack=3) > 0.95


def test_a_small_poor_jpeg_is_not_missed():
    small = Image.fromarray(GREY).reduce(4)
    assert agreement(mask_of(GREY), mask_of(saved(small, "JPEG", quality=30)), slack=5) > 0.9


def test_heic():
    heic = Path(__file__).with_name("synthetic.heic")
    assert gather(heic).signatures[0].pixels.shape[:2] == (120, 320)
    with pytest.raises(BadInput, match="truncated or damaged"):
        gather(heic.read_bytes()[:-300])


def test_a_fax_with_half_as_many_rows_is_stretched_back():
    squat = Image.fromarray(GREY).reduce((1, 2))
    assert agreement(mask_of(GREY), mask_of(saved(squat, "TIFF", dpi=(204, 98))), slack=3) > 0.9


def test_every_kind_of_source_gives_the_same_pixels(tmp_path):
    data = saved(GREY)
    (path := tmp_path / "really a png.jpg").write_bytes(data)
    arrays = [
        GREY,
        GREY / 255,
        GREY.astype(np.int64),
        GREY[..., None],
        GREY.astype(np.uint16) * 257,
    ]
    for source in [
        path,
        str(path),
        data,
        bytearray(data),
        io.BytesIO(data),
        Image.open(path),
        *arrays,
    ]:
        assert np.array_equal(gather(source).signatures[0].pixels, GREY)
    assert gather(path).digest == gather(data).digest
    assert gather(path).signatures[0].place is None


def test_a_callers_array_may_change_afterwards():
    array = GREY.copy()
    (scan,) = gather(array).signatures
    array[:] = 0
    assert np.array_equal(scan.pixels, GREY)


def test_bytes_are_never_a_path(tmp_path):
    (path := tmp_path / "a.png").write_bytes(saved(GREY))
    with pytest.raises(BadInput, match="not a picture"):
        gather(bytes(path))


def test_an_empty_transparent_canvas_is_blank():
    with pytest.raises(NoSignature, match="blank"):
        gather(saved(np.zeros((200, 600, 4), np.uint8)))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        ("data:image/png;base64,", "empty"),
        ("data:image/png;base64,abcde", "base64"),
        ("no such file.png", "no such file.png: .*No such file"),
        (".", "directory"),
        ("a\0b", "null"),
        (io.StringIO("text"), "'rb'"),
        (42, "give a path"),
        (np.zeros((3, 40, 40)), "shape"),
        (np.zeros((0, 0)), "shape"),
        (np.full((40, 40), np.nan), "NaN"),
        (Image.new("L", (0, 0)), "empty"),
    ],
)
def test_a_bad_source_names_the_cause(source, cause):
    with pytest.raises(BadInput, match=cause):
        gather(source)


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "PDF"])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_refused(file_format, share):
    data = saved(GREY, file_format)
    with pytest.raises(BadInput, match="truncated"):
        gather(data[: int(share * len(data))])


@given(
    st.sampled_from(["PNG", "JPEG", "TIFF", "BMP", "GIF"]), st.integers(4, 200), st.integers(0, 255)
)
def test_a_damaged_header_raises_only_our_errors(file_format, at, value):
    data = bytearray(saved(GREY[::4, ::4], file_format))
    data[at] = value
    try:
        pixels = preview(data).signatures[0].pixels
    except ParaphError as error:
        assert "\n" not in str(error)
    else:
        assert pixels.dtype == np.uint8


def png_claiming(width, height):
    data = bytearray(saved(GREY))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(9000, 9000), (12_000, 12_000), (60_000, 60_000), (40_000, 10)])
def test_too_many_pixels_are_refused_from_the_header(size):
    with pytest.raises(TooLarge, match="limit"):
        gather(png_claiming(*size))


def test_too_many_tiff_pages_are_refused():
    dot = Image.new("1", (1, 1))
    with pytest.raises(TooLarge, match="pages"):
        gather(saved(dot, "TIFF", save_all=True, append_images=[dot] * limits.MAX_PAGES))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_DATA")
def test_limits_hold_under_a_memory_cap(tmp_path):
    with (tmp_path / "long").open("wb") as file:
        file.truncate(4 * limits.MAX_BYTES)
    (tmp_path / "wide").write_bytes(png_claiming(13_000, 13_000))
    script = """if True:
        import pathlib, re, resource, sys
        from paraph.errors import TooLarge
        from paraph.intake import gather
        status = pathlib.Path("/proc/self/status").read_text()
        used = int(re.search(r"VmData:\\s*(\\d+)", status)[1])
        resource.setrlimit(resource.RLIMIT_DATA, (used * 1024 + 50_000_000,) * 2)
        for path in pathlib.Path(sys.argv[1]).iterdir():
            try:
                gather(path)
            except TooLarge as error:
                print(error)
    """
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert (done.stdout.count("the limit"), done.stderr) == (2, "")


def test_a_fifty_megapixel_photo_passes_and_only_its_signature_is_kept():
    photo = np.full((6144, 8192), 235, np.uint8)
    large = np.minimum(cv2.resize(GREY, None, fx=4, fy=4), 235)
    photo[3000 : 3000 + len(large), 2000 : 2000 + large.shape[1]] = large
    (scan,) = gather(saved(photo, "JPEG")).signatures
    assert scan.pixels.size < 2 * large.size
    assert agreement(mask_of(GREY), extract_ink(scan).mask, slack=3) > 0.95


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("cluttered", [False, True])
def test_a_scan_is_stored_without_loss(colour, cluttered):
    pixels = FORMS["inked"](GREY, (0, 30, 150)) if colour else GREY
    clutter = np.indices(GREY.shape)[1] > 400 if cluttered else None
    scan = Scan(pixels, clutter=clutter)
    again = Scan.from_bytes(scan.to_bytes())
    assert again.digest == scan.digest
    assert np.array_equal(again.pixels, pixels)
    assert np.array_equal(extract_ink(again).mask, extract_ink(scan).mask)
    with pytest.raises(BadInput, match="damaged"):
        Scan.from_bytes(scan.to_bytes()[:200])


def test_real_odd_pictures_are_each_one_bare_signature(inputs):
    for path in (inputs / "odd-images").iterdir():
        (scan,) = gather(path).signatures
        assert scan.place is None
        assert extract_ink(scan).faults == ()
