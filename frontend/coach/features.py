"""Measures of a position that is free of tactics. Each says how badly one side stands in one respect."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.coach.reasons import Motif
from frontend.coach.scene import Piece, Scene, distance
from frontend.game.outcome import Side
from frontend.game.rules import DIAGONAL, Square

_QUEEN, _ROOK = 9, 5
_LAST_TURN_AT_HOME, _LAST_OPENING_TURN = 10, 16
_MOST_MOVES_WHEN_SHUT_IN, _TELLING_LAG = 1, 5
# With more pieces on the board, a passed pawn matters only from the fifth rank on.
_MOST_PIECES_IN_AN_ENDING, _TELLING_ROW = 2, 4


class Measure(NamedTuple):
    fault: int
    squares: tuple[Square, ...] = ()
    number: int = 0
    """The figure that the sentence gives."""


class Feature(NamedTuple):
    motif: Motif
    measure: Callable[[Scene, Side], Measure | None]
    """It gives `None` where the feature does not matter, as the king's shelter in an ending."""
    least: int
    """A smaller difference between two lines is not told."""
    most_centipawns: int
    """The feature cannot account for a larger loss than this."""
    least_change: int = 1
    """The worse line must also have changed the position by so much."""
    counts_pieces: bool = False
    """Whether the squares are a list of pieces, of which the sentence should name one that is new."""


def _pawns(scene: Scene, side: Side) -> list[Piece]:
    return [one for one in scene.of(side) if one.is_pawn]


def _officers(scene: Scene, side: Side) -> list[Piece]:
    return [one for one in scene.of(side) if not (one.is_pawn or one.is_king)]


def _exposed_king(scene: Scene, side: Side) -> Piece | None:
    """Returns the side's king, if the enemy has enough left to attack it."""
    values = [one.value for one in _officers(scene, side.other)]
    return scene.king(side) if scene.has_drops or (_QUEEN in values and len(values) > 1) else None


def _may_castle(scene: Scene, side: Side) -> bool:
    return any(right.isupper() != bool(side) for right in scene.position.rights())


def _shelter(scene: Scene, side: Side) -> Measure | None:
    """In chess this counts the files by the king that lack a pawn just in front. In shogi it counts the generals."""
    if (king := _exposed_king(scene, side)) is None:
        return None
    if scene.has_drops:
        near = [one for one in _officers(scene, side) if distance(one.square, king.square) == 1]
        return Measure(-len(near), (king.square,))
    if _may_castle(scene, side):
        return None
    ahead = [one for one in _pawns(scene, side) if 0 < scene.row(one.square, side) - scene.row(king.square, side) <= 2]
    middle = min(max(king.square[0], 1), scene.size - 2)
    return Measure(len({middle - 1, middle, middle + 1} - {one.square[0] for one in ahead}), (king.square,))


def _attack(scene: Scene, side: Side) -> Measure | None:
    if (king := _exposed_king(scene, side)) is None:
        return None
    zone = {king.square, *scene.around(king.square)}
    attackers = [one.square for one in _officers(scene, side.other) if zone.intersection(scene.attacks[one.square])]
    return Measure(len(attackers), (king.square, *attackers) if len(attackers) > 1 else (), len(attackers))


def _castling(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops or (king := _exposed_king(scene, side)) is None:
        return None
    is_central = 3 <= king.square[0] <= 5
    return Measure(-1) if _may_castle(scene, side) else Measure(int(is_central), (king.square,) * is_central)


def _passed_pawn(scene: Scene, side: Side) -> Measure | None:
    """This is the row of the enemy's furthest passed pawn, so that a new one counts for more than a step."""
    if scene.has_drops:
        return None
    enemy, guards = side.other, _pawns(scene, side)

    def is_passed(at: Square) -> bool:
        ahead = (one for one in guards if scene.row(one.square, enemy) > scene.row(at, enemy))
        return all(abs(one.square[0] - at[0]) > 1 for one in ahead)

    passed = [one.square for one in _pawns(scene, enemy) if is_passed(one.square)]
    if len(_officers(scene, side)) > _MOST_PIECES_IN_AN_ENDING:
        passed = [at for at in passed if scene.row(at, enemy) >= _TELLING_ROW]
    furthest = max(passed, key=lambda at: scene.row(at, enemy), default=None)
    return Measure(scene.row(furthest, enemy), (furthest,)) if furthest else Measure(0)


def _isolated_pawns(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops:
        return None
    pawns = [one.square for one in _pawns(scene, side)]
    files = {at[0] for at in pawns}
    isolated = tuple(at for at in pawns if not files & {at[0] - 1, at[0] + 1})
    return Measure(len(isolated), isolated)


def _doubled_pawns(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops:
        return None
    pawns = [one.square for one in _pawns(scene, side)]
    doubled = tuple(at for at in pawns if any(other != at and other[0] == at[0] for other in pawns))
    return Measure(len(doubled), doubled, number=1)


def _free_squares(scene: Scene, piece: Piece) -> int:
    """Counts the squares that the piece can go to without being taken by a lesser one."""
    enemies = scene.of(piece.side.other)
    barred = {at for one in enemies if one.value < piece.value for at in scene.attacks[one.square]}
    barred |= {one.square for one in scene.of(piece.side)}
    return sum(at not in barred for at in scene.attacks[piece.square])


def _shut_in(scene: Scene, side: Side) -> Measure | None:
    """A piece at home is only undeveloped. Those that need room are the line pieces, and a knight on the rim."""
    home_rows = 2 if scene.position.turns <= _LAST_TURN_AT_HOME else 1
    pieces = (one for one in _officers(scene, side) if scene.row(one.square, side) >= home_rows)
    edges = () if scene.has_drops else (0, scene.size - 1)
    needing_room = (one for one in pieces if len(one.kind.slides) > 1 or one.square[0] in edges)
    shut = tuple(one.square for one in needing_room if _free_squares(scene, one) <= _MOST_MOVES_WHEN_SHUT_IN)
    return Measure(len(shut), shut)


def _at_home(scene: Scene, side: Side) -> list[Square]:
    return [one.square for one in _officers(scene, side) if one.value < _ROOK and not scene.row(one.square, side)]


def _development(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops or scene.position.turns > _LAST_OPENING_TURN:
        return None
    own, other = _at_home(scene, side), _at_home(scene, side.other)
    lag = len(own) - len(other) - (side is Side.SECOND is scene.position.side)  # The second side is a move behind.
    return Measure(lag, tuple(own) if lag > 0 else (), lag)


def _seventh_rank(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops or not any(scene.row(one.square, side) == 1 for one in _pawns(scene, side)):
        return None
    rooks = (one.square for one in _officers(scene, side.other) if one.value == _ROOK)
    inside = tuple(at for at in rooks if scene.row(at, side) == 1)
    return Measure(len(inside), inside)


def _bishop_pair(scene: Scene, side: Side) -> Measure | None:
    if scene.has_drops:
        return None
    own, other = ([one.square for one in scene.of(each) if one.kind.slides == DIAGONAL] for each in (side, side.other))
    return Measure(1, tuple(other)) if len(own) < 2 <= len(other) else Measure(0)


def _space(scene: Scene, side: Side) -> Measure | None:
    """Counts the enemy's guarded pawns in this side's half. Space matters while there are pieces that need it."""
    if scene.has_drops or len(_officers(scene, side)) <= _MOST_PIECES_IN_AN_ENDING:
        return None
    advanced = (one.square for one in _pawns(scene, side.other) if scene.row(one.square, side.other) >= _TELLING_ROW)
    cramping = tuple(at for at in advanced if scene.attackers(at, side.other))
    return Measure(len(cramping), cramping)


def _activity(scene: Scene, side: Side) -> Measure | None:
    own, other = (sum(_free_squares(scene, one) for one in _officers(scene, each)) for each in (side, side.other))
    king = scene.king(side)
    return Measure(other - own, (king.square,) if king and other - own >= _TELLING_LAG else (), other - own)


def _king_activity(scene: Scene, side: Side) -> Measure | None:
    """In an ending, this is how much further the king is from the pawns than the enemy's."""
    pawns = [one.square for one in scene.pieces.values() if one.is_pawn]
    own, other = scene.king(side), scene.king(side.other)
    if scene.has_drops or not (pawns and own and other) or any(len(_officers(scene, one)) > 1 for one in Side):
        return None
    lag = round(2 * sum(distance(own.square, at) - distance(other.square, at) for at in pawns) / len(pawns))
    return Measure(lag, (own.square, other.square) if lag > 0 else ())


def _promoted_major(scene: Scene, side: Side) -> Measure | None:
    """In shogi a horse or a dragon is a lasting gain, although it counts for no more in the hand."""
    if not scene.has_drops:
        return None
    majors = (one for one in _officers(scene, side.other) if len(one.kind.slides) > 1)
    promoted = tuple(one.square for one in majors if set(scene.around(one.square)) <= set(scene.attacks[one.square]))
    return Measure(len(promoted), promoted)


FEATURES = (
    Feature(Motif.KING_SHELTER, _shelter, 1, 10_000),
    Feature(Motif.KING_ATTACK, _attack, 1, 10_000),
    Feature(Motif.CASTLING, _castling, 1, 10_000, least_change=2),
    Feature(Motif.PASSED_PAWN, _passed_pawn, 2, 10_000),
    Feature(Motif.SEVENTH_RANK, _seventh_rank, 1, 500, counts_pieces=True),
    Feature(Motif.PROMOTION, _promoted_major, 1, 500, counts_pieces=True),
    Feature(Motif.KING_ACTIVITY, _king_activity, 2, 10_000),
    Feature(Motif.SHUT_IN, _shut_in, 1, 350, counts_pieces=True),
    Feature(Motif.DEVELOPMENT, _development, 1, 300),
    Feature(Motif.WEAK_PAWN, _doubled_pawns, 2, 320, counts_pieces=True),
    Feature(Motif.WEAK_PAWN, _isolated_pawns, 1, 280, counts_pieces=True),
    Feature(Motif.SPACE, _space, 1, 350, counts_pieces=True),
    Feature(Motif.BISHOP_PAIR, _bishop_pair, 1, 150),
    Feature(Motif.ACTIVITY, _activity, 5, 500),
)
"""Of those that differ between two lines, the first is told."""
