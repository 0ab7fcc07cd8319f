"""What a browser is sent in place of rules: the host's look, and each position's pieces and gestures."""

import base64
from collections.abc import Callable, Sequence

from PyQt6.QtCore import QBuffer, QIODevice, QObject, QRectF, pyqtSignal
from PyQt6.QtGui import QImage, QPainter, QPixmap

from frontend.config.i18n import speaking, tr, typed_letters
from frontend.drawing.colours import colours
from frontend.drawing.look import Look, Surface
from frontend.drawing.scene import Scene
from frontend.game.glyphs import split_glyphs
from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.remote.lan.messages import Art, Entry, GameFile, Placed, Theme, View
from frontend.remote.plain_text import plain_line
from frontend.rules.formats import usual_format
from frontend.text.notation import Notation
from frontend.text.outcomes import outcome_text, result_text

_PICTURE_SIDE = 160
_LONGEST_TYPED_MOVE = 40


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
        with speaking(languages):
            return Theme(
                grid.columns,
                tuple(look.row_names or grid.rows),
                grid.is_chequered,
                is_flipped,
                look.coordinates,
                tuple(Placed(square, piece) for square, piece in grid.hands.items()),
                tuple(map(tr, rules.side_names)),
                rules.white,
                tr(rules.move_prompt),
                tuple(styles.items()),
                tuple(
                    Art(piece, tr(name), _picture(look, piece, is_flipped)) for piece, name in rules.piece_names.items()
                ),
            )

    def view(self, game: Game, side: Side | None, languages: Sequence[str]) -> View:
        position, outcome = game.head.position, game.outcome
        scene, is_playing = Scene.of(position), side is not None and outcome is None
        is_to_move = is_playing and position.side is side
        with speaking(languages):
            return View(
                position.side,
                tuple(Placed(square, piece, scene.hands.get(square, 0)) for square, piece in scene.pieces.items()),
                scene.last_move,
                scene.checked,
                tuple(Entry(*one) for one in position.gestures()) if is_to_move else (),
                tuple(Entry(*one) for one in position.premoves()) if is_playing and not is_to_move else (),
                tuple(
                    self._notation.numbered(node.position, node.ply == 1 or game.rules.numbers_plies)
                    for node in game.head.path()
                ),
                f"{result_text(outcome.result)}  {outcome_text(outcome, game.rules)}" if outcome else "",
                is_to_move and _may_declare(position),
                _file_of(game),
            )


def read_typed(game: Game, side: Side, text: str) -> str:
    """Returns the move that a player has typed with the current language's letters, or raises a `PotezaError`."""
    position, text = game.head.position, plain_line(text, _LONGEST_TYPED_MOVE)
    if game.outcome or position.side is not side:
        raise PotezaError("The game is over.") if game.outcome else PotezaError("It is not your turn.")
    return position.read_move(split_glyphs(text)[0] or text, typed_letters(game.rules.piece_letters))


def _file_of(game: Game) -> GameFile:
    written_as = usual_format(game.rules)
    return GameFile(f"poteza-{game.tags['Date']}{written_as.suffixes[0]}", written_as.write(game))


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
