"""Finding the picture in what has been pasted or dropped. No address is ever fetched."""

import re
from pathlib import Path

from PyQt6.QtCore import QByteArray, QMimeData, QUrl
from PyQt6.QtGui import QImage

from frontend.message import PotezaError
from frontend.scan.picture_kinds import has_picture_name, is_picture, kind_of

# Browsers offer the file of a dragged picture under one of the last two names, on Linux and on Windows.
_FILE_FORMATS = re.compile(r"image/|application/octet-stream|.*\bFileContents\b")
_INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,")
_ADDRESS = re.compile(r"(?:https?|blob):\S+")


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def has_picture(data: QMimeData) -> bool:
    return data.hasImage() or bool(_file_bytes(data)) or any(map(is_picture, local_files(data)))


def has_own_text(data: QMimeData) -> bool:
    """Whether there is text other than the address that a browser gives with a picture."""
    text = data.text().strip()
    return bool(text) and not (_ADDRESS.fullmatch(text) or _INLINE_PICTURE.match(text))


def picture_bytes(data: QMimeData, name: str) -> bytes:
    """Returns the picture as the bytes of a file, or no bytes if there is none. `name` is for the messages."""
    from frontend.scan.pictures import as_png, check_bytes, check_pixels

    found = _file_bytes(data)
    if not found and isinstance(image := data.imageData(), QImage) and not image.isNull():
        check_pixels(image.size(), name)
        found = as_png(image)
    check_bytes(found, name)
    return found


def refuse_address(text: str) -> None:
    """Raises a `PotezaError` if the text is the address of a picture."""
    if _ADDRESS.fullmatch(text := text.strip()) and has_picture_name(QUrl(text).path()):
        raise PotezaError("This is only the address of a picture. Copy the picture itself, and paste it here.")


def _file_bytes(data: QMimeData) -> bytes:
    """Prefers a file's own bytes to the image that Qt makes of them, so that the window decodes nothing."""
    # Qt converts a picture to any format that is asked for, so no more than two formats are tried.
    names = sorted(filter(_FILE_FORMATS.match, data.formats()), key=lambda name: name != "image/png")[:2]
    for name in names:
        if kind_of(found := data.data(name).data()) not in (None, "AVIF", "HEIC"):
            return found
    if inline := _INLINE_PICTURE.match(text := data.text()):
        return QByteArray.fromBase64(text[inline.end() :].encode(errors="replace")).data()
    return b""
