"""Picture files → upright pictures, and any picture as it looks on a screen."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, TiffImagePlugin, UnidentifiedImageError

from model.errors import InputError
from model.glyphs import fax, tiff

SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".avif", ".heic", ".heif"}
    | {".pbm", ".pgm", ".ppm"}
)
# Only these decoders and JPEG's get to see a file: some of Pillow's others start programs.
FORMATS = ("PNG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "PPM")
MAX_PIXELS = 250_000_000
# A picture is shrunk as long as that leaves this many pixels. More finds smaller writing, and takes longer.
WORKING_PIXELS = 6_000_000
# Resolutions across and down that differ by less than this were only rounded apart.
LEAST_STRETCH = 1.01
# Those that differ by more than this are junk.
MOST_STRETCH = 4.5
HEIC_ABSENT = "HEIC can't be read on this system, which pi-heif does not support: save the picture as JPEG"
_HEIC_BRANDS = b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"
# What sets a picture upright, for each EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow refuses at twice its setting, and only warns below that.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


class _Jpeg(JpegImagePlugin.JpegImageFile):
    def _read_dpi_from_exif(self) -> None:
        """Pillow takes only one of the two, and refuses the whole file if that is oddly typed."""


@contextmanager
def memory_for(place: Path | str) -> Iterator[None]:
    """Running out of memory in here is an error that names the file."""
    try:
        yield
    except MemoryError:
        raise InputError(f"{place}: there is not enough memory to read it") from None


@contextmanager
def opening(place: Path | str) -> Iterator[None]:
    """Whatever goes wrong in here is an error that names the file, or its page."""
    try:
        with memory_for(place):
            yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{place}: it has more than the limit of {MAX_PIXELS // 10**6} megapixels"
        ) from error
    # Pillow's decoders raise errors of many kinds.
    except Exception as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({str(error).strip()})"
        raise InputError(f"{place}: {cause}") from error


def open_picture(path: Path) -> Image.Image:
    """The file's only picture, as `decode` gives it."""
    with opening(path), path.open("rb") as file:
        start = file.read(4)
        if start == b"%PDF":
            raise InputError(f"{path}: it is a PDF: save each page as a picture of its own")
        if start not in tiff.SIGNATURES:
            return decode(file, path)
        if len(pages := tiff.page_offsets(path)) > 1:
            raise InputError(f"{path}: it has {len(pages)} pages: save each as a picture of its own")
        with tiff.PageFile(path, pages[0]) as view:
            return decode(view, path)


def decode(file: BinaryIO, place: Path | str) -> Image.Image:
    """The picture, upright. A large one comes smaller, by the factor in its `info["scale"]`."""
    picture = _identify(file, place)
    full, stretch = max(picture.size), _stretch(picture)
    shrink = (picture.width * picture.height / WORKING_PIXELS) ** 0.5
    picture.draft(None, (int(picture.width / shrink) or 1, int(picture.height / shrink) or 1))
    flaw = _load(picture, file, place)
    turn = _TURNS.get(_orientation(picture))
    picture = _reduced(picture)
    scale = full / max(picture.size)
    if stretch != 1:
        size = round(picture.width * max(1 / stretch, 1)), round(picture.height * max(stretch, 1))
        picture = picture.convert(_plain_mode(picture)).resize(size, Image.Resampling.BILINEAR)
    if turn is not None:
        picture = picture.transpose(turn)
    picture.info |= {"scale": scale, "flaw": flaw}
    return picture


def flaw_of(picture: Image.Image) -> str:
    """Why it may not show all that its file holds. Usually ""."""
    return picture.info.get("flaw", "")


def _load(picture: Image.Image, file: BinaryIO, place: Path | str) -> str:
    """Decode it, and return its flaw."""
    if not isinstance(picture, TiffImagePlugin.TiffImageFile):
        animated = getattr(picture, "is_animated", False)
        picture.load()
        return "only the first of its frames was read" if animated else ""
    # Loading turns it, and drops the tag.
    orientation = picture.tag_v2.get(ExifTags.Base.Orientation, 1)
    picture.load()
    if picture.mode != "1" or picture.info["compression"] not in fax.CODINGS:
        return ""
    back = (_TURNS | {6: _TURNS[8], 8: _TURNS[6]}).get(orientation)
    lost = tiff.share_lost(file, picture.tag_v2, picture if back is None else picture.transpose(back))
    if lost > fax.MOST_LOST:
        raise InputError(f"{place}: the picture is damaged, and part of it is lost")
    return fax.FLAW if lost else ""


def displayable(picture: Image.Image) -> Image.Image:
    """The picture in 8-bit RGB."""
    return opaque(picture).convert("RGB")


def opaque(picture: Image.Image) -> Image.Image:
    """The picture in mode L or RGB, with anything transparent on a backdrop that keeps the ink in sight."""
    if (mode := _plain_mode(picture)) == "F":
        # Deep pictures seldom fill their range: 12 bits in 16, or floats up to 1.
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0).clip(0)
        return Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
    if picture.mode != mode:
        picture = picture.convert(mode)
    if mode != "RGBA":
        return picture
    alpha = picture.getchannel("A")
    sample = np.asarray(ImageOps.contain(picture.crop(alpha.getbbox()), (256, 256), Image.Resampling.NEAREST))
    solid = sample[..., 3] >= sample[..., 3].max() / 2
    colours = sample[solid][:, :3]
    colour = np.median(colours, 0)
    # What is not transparent is either a sheet with writing on it, or the ink itself.
    sheet = solid.mean() > 0.6 and np.ptp(colours, axis=0).max() > 40
    backdrop = tuple(colour.astype(int)) if sheet else "black" if colour.mean() > 160 else "white"
    flat = Image.new("RGB", picture.size, backdrop)
    flat.paste(picture, mask=alpha)
    return flat


def _plain_mode(picture: Image.Image) -> str:
    """Of F, RGBA, L and RGB, the one that holds all that the picture shows."""
    if picture.mode.startswith(("I", "F")):
        return "F"
    return "RGBA" if picture.has_transparency_data else "L" if picture.mode in ("1", "L") else "RGB"


def _identify(file: BinaryIO, place: Path | str) -> Image.Image:
    """The picture, with only its header read."""
    file.seek(0)
    start = file.read(12)
    file.seek(0)
    if start.startswith(b"\xff\xd8\xff"):
        jpeg = _Jpeg(file)
        if jpeg.width * jpeg.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        return jpeg
    try:
        if start[4:8] != b"ftyp":
            return Image.open(file, formats=FORMATS)
        try:
            import pi_heif  # only phones' files pay for loading it
        except ImportError:
            if start[8:] in _HEIC_BRANDS:
                raise InputError(f"{place}: {HEIC_ABSENT}") from None
            return Image.open(file, formats=["AVIF"])
        pi_heif.register_heif_opener()
        return Image.open(file, formats=["AVIF", "HEIF"])
    except UnidentifiedImageError as error:
        if start.startswith(tiff.SIGNATURES):
            raise InputError(f"{place}: {tiff.why_unreadable(file)}") from error
        cause = "it is damaged or no picture" if start else "it is empty"
        raise InputError(
            f"{place}: {cause}; PDF, PNG, JPEG, HEIC, AVIF, WebP, TIFF, GIF and BMP can be read"
        ) from error


def _stretch(picture: Image.Image) -> float:
    """How many times as tall as wide a pixel is, once loaded. In a fax it is about two."""
    resolution = picture.info.get("jfif_density") or picture.info.get("aspect") or picture.info.get("dpi")
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        if picture.format == "TIFF":
            tags = picture.getexif()
            resolution = tags[ExifTags.Base.XResolution], tags[ExifTags.Base.YResolution]
            if tags.get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
                resolution = resolution[::-1]
        across, down = map(float, resolution or (1, 1))
        if LEAST_STRETCH < max(across / down, down / across) < MOST_STRETCH:
            return across / down
    return 1


def _orientation(picture: Image.Image) -> int:
    """Of a loaded picture, whatever its other tags hold. TIFF's and HEIC's decoders turn it themselves."""
    # Pillow gives up at the first tag that points outside the data, so the table is searched here first.
    with suppress(KeyError, TypeError, struct.error):
        exif = picture.info["exif"].removeprefix(b"Exif\0\0")
        order = {b"II": "<", b"MM": ">"}[exif[:2]]
        (table,) = struct.unpack_from(f"{order}I", exif, 4)
        (count,) = struct.unpack_from(f"{order}H", exif, table)
        for entry in range(count):
            tag, kind, _, value = struct.unpack_from(f"{order}HHI4s", exif, table + 2 + 12 * entry)
            if tag == ExifTags.Base.Orientation:
                return struct.unpack_from(order + {1: "B", 3: "H", 4: "I"}[kind], value)[0]
    # It knows the other places for it, such as XMP, and raises errors of many kinds on junk.
    with suppress(Exception):
        return int(picture.getexif()[ExifTags.Base.Orientation])
    return 1


def _reduced(picture: Image.Image) -> Image.Image:
    """Shrunk a tile at a time, since each conversion of the whole would take as much memory again."""
    factor = int((picture.width * picture.height / WORKING_PIXELS) ** 0.5)
    if factor < 2:
        return picture
    small = Image.new(_plain_mode(picture), (-(-picture.width // factor), -(-picture.height // factor)))
    side = 256 * factor
    for top, left in product(range(0, picture.height, side), range(0, picture.width, side)):
        tile = picture.crop((left, top, min(left + side, picture.width), min(top + side, picture.height)))
        small.paste(tile.convert(small.mode).reduce(factor), (left // factor, top // factor))
    return small
