"""Pictures of every common kind are decoded upright and on white, and others are refused with their cause."""

import struct
import zlib

import pytest
from PyQt6.QtCore import QBuffer, QPointF, QRectF
from PyQt6.QtGui import QColor, QImage, QImageWriter, QPainter, QPolygonF, QTransform

from frontend.message import PotezaError
from frontend.scan import pictures
from frontend.scan.books.book_file import is_pdf
from frontend.scan.picture_kinds import is_picture
from frontend.scan.pictures import bytes_of, cut_out, decode

Format = QImage.Format


def flag(ground="white", size=(50, 32)):
    """Its top left corner is black."""
    image = QImage(*size, Format.Format_ARGB32)
    image.fill(QColor(ground))
    painter = QPainter(image)
    painter.fillRect(0, 0, size[0] // 2, size[1] // 2, QColor("black"))
    painter.end()
    return image


def encoded(image, kind):
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind.encode())
    assert writer.write(image), writer.errorString()
    del writer  # It uses the buffer once more when it goes.
    return buffer.data().data()


def quarters(image):
    """Returns the shades of the four quarters in reading order, as B for black and W for white."""
    shades = [
        image.pixelColor(image.width() * x // 4, image.height() * y // 4).lightness() for y in (1, 3) for x in (1, 3)
    ]
    return "".join("B" if shade < 40 else "W" if shade > 215 else "?" for shade in shades)


@pytest.mark.parametrize(
    ("kind", "pixels", "ground"),
    [
        *[(kind, Format.Format_RGB32, "white") for kind in ("png", "jpeg", "webp", "bmp", "tiff")],
        *[(kind, Format.Format_ARGB32, "transparent") for kind in ("png", "webp", "tiff")],
        *[(kind, Format.Format_Grayscale16, "white") for kind in ("png", "tiff")],
        *[(kind, Format.Format_CMYK8888, "white") for kind in ("jpeg", "tiff")],
        ("png", Format.Format_RGBA64, "transparent"),
        ("png", Format.Format_Indexed8, "transparent"),
        ("jpeg", Format.Format_Grayscale8, "white"),
        ("tiff", Format.Format_Mono, "white"),
    ],
)
def test_every_kind_arrives_as_rgb_on_white(kind, pixels, ground):
    image = decode(encoded(flag(ground).convertToFormat(pixels), kind), "a")
    assert (image.format(), image.width(), quarters(image)) == (Format.Format_RGB888, 50, "BWWW")


def transparent_gif():
    screen, colours = struct.pack("<HHBBB", 1, 1, 0x80, 0, 0), bytes(6)
    transparency, frame = b"\x21\xf9\x04\x01\0\0\0\0", b"," + struct.pack("<4HB", 0, 0, 1, 1, 0)
    return b"GIF89a" + screen + colours + transparency + frame + b"\x02\x02\x44\x01\0;"


def test_a_transparent_gif_is_white():
    assert quarters(decode(transparent_gif(), "a")) == "WWWW"


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "bmp", "gif"])
def test_a_picture_without_its_last_rows_is_refused_in_our_words_alone(kind, capfd):
    data = transparent_gif() if kind == "gif" else encoded(flag(size=(200, 200)), kind)
    assert not decode(data + b"more data", "a").isNull()
    with pytest.raises(PotezaError, match="damaged or cut off"):
        decode(data[: -3 if kind == "gif" else -40], "a")
    assert capfd.readouterr().err == ""


def test_the_end_of_a_thumbnail_is_not_that_of_the_photograph():
    small, large = encoded(flag(), "jpeg"), encoded(flag(size=(200, 200)), "jpeg")
    data = large[:2] + b"\xff\xe2" + struct.pack(">H", len(small) + 2) + small + large[2:]
    assert decode(data, "a").width() == 200
    with pytest.raises(PotezaError, match="damaged or cut off"):
        decode(data[:-40], "a")


def test_the_contents_overrule_the_name(tmp_path):
    (picture := tmp_path / "scan.pdf").write_bytes(encoded(flag(), "png"))
    (book := tmp_path / "scan.png").write_bytes(b"%PDF-1.4")
    assert is_picture(picture) and not is_pdf(picture) and is_pdf(book) and not is_picture(book)


def test_a_photograph_is_turned_as_its_camera_says():
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    plain = encoded(flag(), "jpeg")
    image = decode(plain[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + plain[2:], "a")
    assert (image.width(), image.height(), quarters(image)) == (32, 50, "WBWW")


def claiming(width, height):
    png = encoded(flag(), "png")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is not a PNG, JPEG"),
        (lambda: b"<svg/>", "is not a PNG, JPEG"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0", "format HEIC.*Save it as JPEG"),
        (lambda: encoded(flag(), "png")[:-40], "damaged or cut off"),
        (lambda: b"\xff\xd8\xff\xe0 nonsense", "damaged or cut off"),
        (lambda: claiming(30_000, 20_000), "30000 × 20000 pixels, and the limit is 64 million"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(make, cause):
    with pytest.raises(PotezaError, match=f"photo.png.*{cause}"):
        decode(make(), "photo.png")


def test_a_file_is_read_only_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_MEGABYTES", 1)
    (file := tmp_path / "šah 将棋").write_bytes(encoded(flag(), "png") + bytes(2_000_000))
    assert is_picture(file) and len(bytes_of(file)) == 1_000_001
    with pytest.raises(PotezaError, match="larger than 1 MB"):
        decode(bytes_of(file), file)


def test_a_game_is_no_picture(tmp_path):
    (file := tmp_path / "notes").write_text("BMW open, round 1\n1. e4 *")
    assert not is_picture(file) and not is_picture(tmp_path) and is_picture(tmp_path / "missing.JPG")


@pytest.mark.parametrize("scale", [1, 10])
def test_a_slanting_board_is_cut_out_upright(scale):
    corners = (170, 20), (180, 160), (30, 180), (10, 40)  # The board lies on its side.
    page, slant = QImage(200 * scale, 200 * scale, Format.Format_RGB32), QTransform()
    page.fill(QColor("grey"))
    QTransform.squareToQuad(QPolygonF([QPointF(x, y) * scale for x, y in corners]), slant)
    painter = QPainter(page)
    painter.setTransform(slant)
    painter.drawImage(QRectF(0, 0, 1, 1), flag())
    painter.end()
    board = cut_out(page, corners, scale)
    assert board.width() == board.height() <= 800 and quarters(board) == "BWWW"
