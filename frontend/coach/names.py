"""The words for pieces, for what a line wins, and for motifs."""

from collections import Counter
from collections.abc import Sequence

from frontend.coach.plies import Ply
from frontend.coach.reasons import Motif
from frontend.coach.scene import Piece, Scene
from frontend.config.i18n import tr, tr_n
from frontend.game.rules import PAWN, PieceKind, Square
from frontend.message import mark, split_context

# Many languages bend a noun that is the object of a verb.
_OBJECTS = {
    split_context(text)[1]: text
    for text in (
        *(mark("object|king"), mark("object|queen"), mark("object|rook"), mark("object|bishop")),
        *(mark("object|knight"), mark("object|pawn"), mark("object|lance"), mark("object|silver")),
        *(mark("object|gold"), mark("object|tokin"), mark("object|horse"), mark("object|dragon")),
        *(mark("object|promoted lance"), mark("object|promoted knight"), mark("object|promoted silver")),
    )
}
_MOST_NAMED = 3

TITLES = {
    Motif.MATE: mark("Mate"),
    Motif.BACK_RANK_MATE: mark("Back-rank mate"),
    Motif.SMOTHERED_MATE: mark("Smothered mate"),
    Motif.HANGING_PIECE: mark("Hanging piece"),
    Motif.FORK: mark("Fork"),
    Motif.PIN: mark("Pin"),
    Motif.SKEWER: mark("Skewer"),
    Motif.DISCOVERED_ATTACK: mark("Discovered attack"),
    Motif.DOUBLE_CHECK: mark("Double check"),
    Motif.TRAPPED_PIECE: mark("Trapped piece"),
    Motif.CAPTURING_DEFENDER: mark("Removing the defender"),
    Motif.DEFLECTION: mark("Deflection"),
    Motif.ATTRACTION: mark("Attraction"),
    Motif.INTERFERENCE: mark("Interference"),
    Motif.INTERMEZZO: mark("In-between move"),
    Motif.PROMOTION: mark("Promotion"),
    Motif.MATERIAL: mark("Counting material"),
    Motif.MATE_THREAT: mark("Threat of mate"),
    Motif.PERPETUAL_CHECK: mark("Perpetual check"),
    Motif.DRAW: mark("Stalemate and other draws"),
    Motif.IGNORED_THREAT: mark("Ignored threat"),
    Motif.DEFENDER_MOVED: mark("Defender moved away"),
    Motif.BAD_TRADE: mark("Bad trade"),
    Motif.WON_ENDING: mark("Winning an ending"),
    Motif.DRAWN_ENDING: mark("Holding an ending"),
    Motif.KING_SHELTER: mark("The king's shelter"),
    Motif.KING_ATTACK: mark("Attack on the king"),
    Motif.CASTLING: mark("Castling"),
    Motif.PASSED_PAWN: mark("Passed pawn"),
    Motif.WEAK_PAWN: mark("Weak pawn"),
    Motif.SHUT_IN: mark("Piece shut in"),
    Motif.DEVELOPMENT: mark("Development"),
    Motif.SEVENTH_RANK: mark("Rook on the seventh rank"),
    Motif.BISHOP_PAIR: mark("Pair of bishops"),
    Motif.TEMPO: mark("Lost time"),
    Motif.SPACE: mark("motif|Space"),
    Motif.ACTIVITY: mark("Active pieces"),
    Motif.KING_ACTIVITY: mark("Active king"),
    Motif.DEEP: mark("Deep reasons"),
    Motif.ONLY_MOVE: mark("Only move"),
    Motif.SACRIFICE: mark("Sacrifice"),
    Motif.THREAT: mark("Threat"),
    Motif.DEFENCE: mark("Defence"),
}
"""The name of each motif as a heading. They are marked for translation."""


def subject_at(scene: Scene, square: Square) -> str:
    """Returns "the knight on f6" as the subject of a sentence, or the square's name if it is empty."""
    name, piece = scene.position.rules.grid.name(square), scene.pieces.get(square)
    return tr("the {piece} on {square}", piece=tr(piece.kind.name), square=name) if piece else name


def object_at(scene: Scene, square: Square) -> str:
    name, piece = scene.position.rules.grid.name(square), scene.pieces.get(square)
    if piece is None:
        return tr("object|the square {square}", square=name)
    return tr("the {piece} on {square}", piece=tr(_OBJECTS[piece.kind.name]), square=name)


def some(kind: PieceKind, count: int = 1) -> str:
    """Returns "a knight" or "2 pawns" as the object of a sentence."""
    if kind == PAWN and count > 1:
        return tr_n("object|{count} pawn", "{count} pawns", count)
    return tr("a {piece}", piece=tr(_OBJECTS[kind.name]))


def joined(names: Sequence[str]) -> str:
    return tr("{one} and {other}", one=", ".join(names[:-1]), other=names[-1]) if names[1:] else "".join(names)


def _listed(pieces: list[Piece], plies: Sequence[Ply] = ()) -> list[str]:
    """A piece that already stands where it is taken is named with its square."""
    pawns = [one for one in pieces if one.is_pawn]
    single = [one for one in pieces if not one.is_pawn or len(pawns) == 1]
    arrivals = {ply.piece for ply in plies}
    names = [
        object_at(plies[0].before, one.square) if plies and one not in arrivals else some(one.kind) for one in single
    ]
    return names + [some(PAWN, len(pawns))] * (len(pawns) > 1)


def _unmatched(pieces: list[Piece], others: list[Piece]) -> list[Piece]:
    """Leaves out the pieces that are traded for one of the same value. Those that are taken first go first."""
    values, rest = Counter(one.value for one in others), []
    for piece in pieces:
        values[piece.value] -= 1
        if values[piece.value] < 0:
            rest.append(piece)
    return sorted(rest, key=lambda one: -one.value)


def spoils(plies: Sequence[Ply], earlier: Piece | None = None) -> str:
    """Returns what a line wins, as in "the rook on a8 for a knight". `earlier` was given up just before it."""
    taken = [ply.victim for ply in plies[::2] if ply.victim]
    lost = [*filter(None, (earlier, *(ply.victim for ply in plies[1::2])))]
    won, given = _listed(_unmatched(taken, lost), plies), _listed(_unmatched(lost, taken))
    names = [*won, *given]
    if (
        not won
        or len(names) > _MOST_NAMED
        or len(set(names)) < len(names)
        or any(ply.promotes and ply.gain for ply in plies[1::2])
    ):
        return tr("object|material")
    return tr("{won} for {given}", won=joined(won), given=joined(given)) if given else joined(won)
