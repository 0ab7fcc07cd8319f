"""A theme and the user's overrides, loaded into colours and pictures."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import QByteArray, QChar, QRectF, QSizeF, Qt, QXmlStreamReader
from PyQt6.QtGui import QColor, QFont, QFontDatabase, QImage, QImageReader, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer

from frontend.config import settings as keys
from frontend.config.paths import config_folder, from_config
from frontend.config.settings import Setting, Settings
from frontend.config.themes import ADD_ON_SET, load_theme, piece_files, piece_sets
from frontend.config.yaml_file import Key, YamlFile
from frontend.game.rules import Rules
from frontend.message import Message, PotezaError, excerpt, unreadable
from frontend.required import required

MAX_IMAGE_SIDE = 4096
MAX_IMAGE_BYTES = 16 * 2**20
MAX_SVG_BYTES = 2**20
HAS_GRADIENT = "has_gradient"
"""This property of a loaded SVG picture says whether it is shaded."""
_MAX_SVG_REFERENCES = 32  # Nested references multiply the work of drawing.
_KEPT_SIDE = 512
_CACHED_PIECES = 100

Art = QSvgRenderer | QImage


class Surface(NamedTuple):
    colour: QColor
    """If there is a picture, this is its average colour."""
    picture: Art | None = None

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, self.colour)
        if self.picture is not None:
            _draw(painter, self.picture, area)


class Look:
    def __init__(self, rules: Rules, coordinates: bool = True) -> None:
        self.rules = rules
        self.coordinates = coordinates
        self.light, self.dark = Surface(QColor("#eed9b6")), Surface(QColor("#b48764"))
        self.font = QFont()
        self.row_names: Sequence[str] = ()
        self.piece_set = next(iter(rules.piece_sets))
        """The built-in set that draws the pieces which are not in `art`."""
        self.art: dict[str, Art] = {}
        self.flipped_art: dict[str, Art] = {}
        """A flipped board shows these pictures. A directional piece that has none is turned instead."""
        self.problems: list[Message] = []
        self._pixmaps: dict[tuple[str, int, float, bool], QPixmap] = {}

    def draw_piece(self, painter: QPainter, piece: str, area: QRectF, flipped: bool = False) -> None:
        turned = self.flipped_art.get(piece) if flipped else None
        art = turned or self.art.get(piece) or _built_in(self.rules.piece_art(piece, self.piece_set, flipped))
        natural = art.viewBoxF().size() if isinstance(art, QSvgRenderer) else QSizeF(art.size())
        fitted = QRectF(area.topLeft(), natural.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        fitted.moveCenter(area.center())
        painter.save()
        if flipped and self.rules.has_directional_pieces and piece in self.art and turned is None:
            painter.translate(area.center() * 2)
            painter.rotate(180)
        _draw(painter, art, fitted)
        painter.restore()

    def pixmap(self, piece: str, size: float, ratio: float, flipped: bool = False) -> QPixmap:
        """Returns the piece drawn at the screen's own resolution, so that it is sharp."""
        key = piece, round(size * ratio), ratio, flipped
        if key not in self._pixmaps:
            if len(self._pixmaps) > _CACHED_PIECES:
                self._pixmaps.clear()
            self._pixmaps[key] = pixmap = QPixmap(key[1], key[1])
            pixmap.fill(Qt.GlobalColor.transparent)
            painter = QPainter(pixmap)
            self.draw_piece(painter, piece, QRectF(pixmap.rect()), flipped)
            painter.end()
            pixmap.setDevicePixelRatio(ratio)
        return self._pixmaps[key]


@functools.lru_cache(_CACHED_PIECES)
def _built_in(drawing: str) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(drawing.encode()))


@functools.cache
def _add_fallback_font(path: Path) -> None:
    if QFontDatabase.families(QFontDatabase.WritingSystem.Japanese):
        return
    for family in QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path))):
        for script in (QChar.Script.Script_Han, QChar.Script.Script_Hiragana):
            QFontDatabase.addApplicationFallbackFontFamily(script, family)


def _draw(painter: QPainter, art: Art, area: QRectF) -> None:
    if isinstance(art, QSvgRenderer):
        painter.save()
        art.render(painter, area)
        painter.restore()
    else:  # the painter's own scaling skips pixels when it shrinks
        size = (area.size() * required(painter.device()).devicePixelRatioF()).toSize()
        painter.drawImage(area, art.scaled(size, transformMode=Qt.TransformationMode.SmoothTransformation))


def _unsupported_feature(drawing: bytes) -> str | None:
    """Finds what Qt would leave out of an SVG picture without a word. A clip path that nothing uses does no harm."""
    reader, has_root = QXmlStreamReader(QByteArray(drawing)), False
    while not reader.atEnd():
        if reader.readNext() is not QXmlStreamReader.TokenType.StartElement:
            continue
        if reader.name() == "svg" and has_root:
            return "<svg><svg>"
        if reader.name() == "clipPath" and re.search(rb"clip-path\s*[=:]\W*url", drawing):
            return "<clipPath>"
        has_root = True
    return None


def load_art(path: Path) -> Art:
    is_svg = path.suffix.lower() == ".svg"
    limit = MAX_SVG_BYTES if is_svg else MAX_IMAGE_BYTES
    try:
        if path.stat().st_size > limit:
            raise PotezaError("{file} is larger than the limit of {limit} KB.", file=path, limit=limit // 1024)
        drawing = path.read_bytes() if is_svg and path.is_file() else b""
    except OSError as error:
        raise unreadable(path, error) from error
    if is_svg:
        renderer = QSvgRenderer()
        renderer.setAnimationEnabled(False)
        renderer.setProperty(HAS_GRADIENT, b"Gradient" in drawing)
        is_safe = b"<svg" in drawing and b"<!ENTITY" not in drawing and drawing.count(b"<use") <= _MAX_SVG_REFERENCES
        if is_safe and (feature := _unsupported_feature(drawing)):
            raise PotezaError(
                "{file} uses {feature}, which cannot be drawn. Save it without that, or as PNG.",
                file=path,
                feature=feature,
            )
        if is_safe and renderer.load(QByteArray(drawing)):
            return renderer
    elif path.is_file():
        reader = QImageReader(str(path))
        reader.setDecideFormatFromContent(True)
        if max(reader.size().width(), reader.size().height()) > MAX_IMAGE_SIDE:
            raise PotezaError("{file} is wider or higher than {limit} pixels.", file=path, limit=MAX_IMAGE_SIDE)
        if not (image := reader.read()).isNull():
            if max(image.width(), image.height()) <= _KEPT_SIDE:
                return image
            smooth = Qt.TransformationMode.SmoothTransformation
            return image.scaled(_KEPT_SIDE, _KEPT_SIDE, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    raise PotezaError("{file} is not a picture that can be shown.", file=path)


def load_surface(text: str, base: Path) -> Surface:
    name = f"#{text}" if re.fullmatch(r"[0-9a-fA-F]{6}", text) else text
    if QColor.isValidColorName(name):
        return Surface(QColor(name))
    if parts := re.fullmatch(r"(?:rgb)?\(?(\d{1,3}), *(\d{1,3}), *(\d{1,3})\)?", text):
        return Surface(QColor(*(min(255, int(part)) for part in parts.groups())))
    if not Path(text).suffix:
        raise PotezaError('“{value}” is neither a colour, such as "#eed9b6", nor an image file', value=excerpt(text))
    picture = load_art(from_config(text, base))
    average = QImage(16, 16, QImage.Format.Format_RGB32)
    average.fill(Qt.GlobalColor.gray)
    painter = QPainter(average)
    _draw(painter, picture, QRectF(average.rect()))
    painter.end()
    return Surface(
        average.scaled(1, 1, transformMode=Qt.TransformationMode.SmoothTransformation).pixelColor(0, 0), picture
    )


def load_look(settings: Settings, rules: Rules) -> Look:
    """Loads the look. What cannot be loaded is listed in `problems` and replaced from the theme or the defaults."""
    look = Look(rules, settings[keys.COORDINATES])
    look.row_names = rules.row_names.get(settings[keys.OF_FAMILY[rules.family].notation], rules.grid.rows)
    if rules.font:
        _add_fallback_font(rules.font)
    if settings[keys.FONT]:
        look.font = QFont(settings[keys.FONT])

    def complain(file: YamlFile, key: Key, problem: Message) -> None:
        file.complain(key, problem)
        look.problems.append(file.problems[-1])

    try:
        theme = load_theme(settings[keys.THEME])
    except PotezaError as error:
        complain(settings.file, keys.THEME.key, error.message)
        theme = load_theme(keys.THEME.default)
    look.problems += theme.file.problems

    def sources(setting: Setting[str], of_theme: str) -> list[tuple[str, Path, YamlFile, Key]]:
        own = [(settings[setting], config_folder(), settings.file, setting.key)] if settings[setting] else []
        return [*own, (of_theme, theme.file.path.parent, theme.file, setting.key[1:])]

    for name, setting, of_theme in (
        ("light", keys.LIGHT_SQUARE, theme.light_square),
        ("dark", keys.DARK_SQUARE, theme.dark_square),
    ):
        for text, base, file, key in sources(setting, of_theme):
            try:
                setattr(look, name, load_surface(text, base))
                break
            except PotezaError as error:
                complain(file, key, error.message)

    folders = piece_sets(rules.family)
    for name, base, file, key in sources(keys.OF_FAMILY[rules.family].pieces, theme.pieces[rules.family]):
        folder = folders.get(name.lower(), from_config(name, base))
        if not name or (name.startswith(ADD_ON_SET) and not folder.is_dir()):  # The add-on has been removed.
            continue
        if name.lower() in rules.piece_sets and name.lower() not in folders:
            look.piece_set = name.lower()
        elif missing := _load_pieces(look, folder):
            complain(file, key, missing)
        return look
    if look.piece_set in folders and (missing := _load_pieces(look, folders[look.piece_set])):
        look.problems.append(missing)
    return look


def _load_pieces(look: Look, folder: Path) -> Message | None:
    """Loads a folder of pictures into the look, and returns a message if any are missing."""
    files, missing = piece_files(folder, look.rules.piece_names)
    flipped, _ = piece_files(folder, look.rules.piece_names, flipped=True)
    loaded: dict[Path, Art] = {}
    for path in dict.fromkeys((*files.values(), *flipped.values())):
        try:
            loaded[path] = load_art(path)
        except PotezaError as error:
            look.problems.append(error.message)
    look.art = {piece: loaded[path] for piece, path in files.items() if path in loaded}
    look.flipped_art = {piece: loaded[path] for piece, path in flipped.items() if path in loaded}
    return missing
