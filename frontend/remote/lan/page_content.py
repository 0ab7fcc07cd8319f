"""What a browser is sent in place of rules: the host's look, and each position's pieces and gestures."""

import base64
from collections.abc import Callable, Sequence

from PyQt6.QtCore import QBuffer, QIODevice, QObject, QRectF, pyqtSignal
from PyQt6.QtGui import QImage, QPainter, QPixmap

from frontend.config.i18n import speaking, tr
from frontend.drawing.colours import colours
from frontend.drawing.look import Look, Surface
from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.remote.lan.messages import Art, Placed, Theme, View
from frontend.text.notation import Notation
from frontend.text.outcomes import outcome_text, result_text

_PICTURE_SIDE = 160
_MOST_LANGUAGES = 5


class PageContent(QObject):
    changed = pyqtSignal()

    def __init__(self, look_of: Callable[[Rules], Look], notation: Notation) -> None:
        super().__init__()
        self._look_of = look_of
        self._notation = notation
        self.edition = 0
        """It grows when the look may have changed."""

    def restyle(self) -> None:
        self.edition += 1
        self.changed.emit()

    def theme(self, rules: Rules, is_flipped: bool, languages: Sequence[str]) -> Theme:
        look, grid = self._look_of(rules), rules.grid
        styles = colours()._asdict() | {"light": _background(look.light), "dark": _background(look.dark)}
        styles |= {"light-colour": look.light.colour.name(), "dark-colour": look.dark.colour.name()}
        with speaking(languages[:_MOST_LANGUAGES]):
            return Theme(
                grid.columns,
                tuple(look.row_names or grid.rows),
                grid.is_chequered,
                is_flipped,
                look.coordinates,
                tuple(Placed(square, piece) for square, piece in grid.hands.items()),
                tuple(map(tr, rules.side_names)),
                rules.white,
                tuple(styles.items()),
                tuple(
                    Art(piece, tr(name), _picture(look, piece, is_flipped)) for piece, name in rules.piece_names.items()
                ),
            )

    def view(self, game: Game, side: Side | None, languages: Sequence[str]) -> View:
        position, outcome = game.head.position, game.outcome
        scene, is_playing = Scene.of(position), side is not None and outcome is None
        is_to_move = is_playing and position.side is side
        with speaking(languages[:_MOST_LANGUAGES]):
            return View(
                position.side,
                tuple(Placed(square, piece, scene.hands.get(square, 0)) for square, piece in scene.pieces.items()),
                scene.last_move,
                scene.checked,
                tuple(position.gestures() if is_to_move else ()),
                tuple(position.premoves() if is_playing and not is_to_move else ()),
                tuple(
                    self._notation.numbered(node.position, node.ply == 1 or game.rules.numbers_plies)
                    for node in game.head.path()
                ),
                f"{result_text(outcome.result)}  {outcome_text(outcome, game.rules)}" if outcome else "",
                is_to_move and _may_declare(position),
            )


def _may_declare(position: Position) -> bool:
    try:
        return bool(position.declare())
    except PotezaError:
        return False


def _data_address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _encoded(picture: QImage | QPixmap, kind: str) -> str:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.save(buffer, kind)
    return _data_address(kind, buffer.data().data())


def _picture(look: Look, piece: str, is_flipped: bool) -> str:
    """The user's own files are drawn here, so that nothing but their picture leaves the computer."""
    if piece in look.art:
        return _encoded(look.pixmap(piece, _PICTURE_SIDE, 1, is_flipped), "png")
    return _data_address("svg+xml", look.rules.piece_art(piece, look.piece_set, is_flipped).encode())


def _background(surface: Surface) -> str:
    if surface.picture is None:
        return surface.colour.name()
    image = QImage(_PICTURE_SIDE, _PICTURE_SIDE, QImage.Format.Format_RGB32)
    painter = QPainter(image)
    surface.paint(painter, QRectF(image.rect()))
    painter.end()
    return f'url("{_encoded(image, "png")}") 0 0 / 100% 100%'
