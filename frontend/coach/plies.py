"""A line as a list of moves that know what they take, and how much of it is needed to show what it wins."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from frontend.coach.scene import Piece, Scene
from frontend.game.outcome import Ending
from frontend.game.rules import Position, Square
from frontend.required import required

# A gain is lasting if it is still there this many plies later. What an engine's line gives back after that is a
# matter of new plans.
_LASTING_PLIES = 6
PIECE = 2
"""In pawns, the least gain that counts as a piece: the exchange, or a piece for a pawn."""


class Ply(NamedTuple):
    before: Scene
    after: Scene
    origin: Square
    """For a drop, this is a place in the hand."""
    piece: Piece
    """The piece that has moved, as it stands afterwards."""
    victim: Piece | None
    gain: int
    """What the move wins by capture and promotion, in pawns."""

    @property
    def target(self) -> Square:
        return self.piece.square

    @property
    def position(self) -> Position:
        return self.after.position

    @property
    def is_check(self) -> bool:
        return self.position.checked() is not None

    @property
    def is_mate(self) -> bool:
        return self.is_check and (outcome := self.position.outcome()) is not None and outcome.ending is Ending.MATE

    @property
    def promotes(self) -> bool:
        return self.origin in self.before.pieces and self.before.pieces[self.origin].kind != self.piece.kind

    def takes(self, square: Square) -> bool:
        return self.victim is not None and self.victim.square == square


def _ply(before: Scene, after: Scene) -> Ply:
    side, (origin, target) = before.position.side, required(after.position.last_span())
    moved = before.pieces.get(origin)
    # A king that castles may be written as taking its rook.
    piece = required(after.king(side)) if moved and moved.is_king else after.pieces[target]
    victim = next((one for one in before.of(side.other) if after.pieces.get(one.square) != one), None)
    gain = (victim.value if victim else 0) + (piece.value - moved.value if moved else 0)
    return Ply(before, after, origin, piece, victim, gain)


def plies_of(line: Sequence[Position]) -> list[Ply]:
    """Takes the position after each move of a line without null moves."""
    scenes = map(Scene, [required(line[0].parent), *line]) if line else ()
    return [_ply(before, after) for before, after in pairwise(scenes)]


def last_ply(position: Position) -> Ply | None:
    return plies_of([position])[0] if position.last_span() else None


def fate(plies: Sequence[Ply], index: int, square: Square) -> int | None:
    """Follows the piece that stands on the square after this ply, and returns the place of the ply that takes it."""
    for later, ply in enumerate(plies[index + 1 :], index + 1):
        if ply.takes(square):
            return later
        if ply.origin == square:
            square = ply.target
    return None


def levels_of(plies: Sequence[Ply]) -> list[int]:
    """Returns, after each ply, the material that the side which began the line has won."""
    return list(accumulate(-ply.gain if index % 2 else ply.gain for index, ply in enumerate(plies)))


def settled_levels(plies: Sequence[Ply]) -> dict[int, int]:
    """Returns the levels after those plies at which no exchange is under way. The line's last one is estimated."""
    levels = levels_of(plies)
    found = {
        index: levels[index]
        for index, (ply, following) in enumerate(pairwise(plies))
        if not (following.gain or ply.is_check or following.is_check)
    }
    if plies:
        last, scene = len(plies) - 1, plies[-1].after
        due = max((scene.winnings(one) for one in scene.of(plies[-1].piece.side) if not one.is_king), default=0)
        found[last] = levels[last] + (due if last % 2 else -due)
    return found


def lasting_levels(plies: Sequence[Ply]) -> dict[int, int]:
    """Returns, for each settled ply, the least that the line's first side has from there on.

    A piece still counts as won if the loser picks up a pawn or two later, and stays behind.
    """
    settled, lasting = settled_levels(plies), {}
    for index, now in settled.items():
        least = min(level for later, level in settled.items() if index <= later <= index + _LASTING_PLIES)
        has_piece = any(ply.gain > PIECE for ply in plies[: index + 1 : 2])
        lasting[index] = max(least, PIECE) if has_piece and now >= PIECE and 0 < least >= now - 2 else least
    return lasting


class Proof(NamedTuple):
    plies: list[Ply]
    gain: int

    @property
    def line(self) -> list[Position]:
        return [ply.position for ply in self.plies]

    @property
    def is_mate(self) -> bool:
        return self.plies[-1].is_mate

    @property
    def quiet_moves(self) -> int:
        """Counts the winner's moves that neither take nor check. A pawn's run to promotion is not counted."""
        runs = any(ply.promotes for ply in self.plies[::2])
        return sum(not (ply.gain or ply.is_check or (runs and ply.piece.is_pawn)) for ply in self.plies[::2])


def gain_in(plies: list[Ply], least: int, longest: int) -> Proof | None:
    """Returns the shortest beginning of the line that wins at least so much for good, with all its recaptures."""
    levels = levels_of(plies)
    settled, gain = next((one for one in lasting_levels(plies).items() if one[1] >= least), (-1, 0))
    enough = min(gain, least + 1)
    for end, ply in enumerate(plies[: min(settled + 1, longest)]):
        answer, later = [*plies[end + 1 : end + 3], None, None][:2]
        is_taken_back = answer is not None and answer.takes(ply.target)
        # A piece that takes with a threat, and then takes again, has only one story to tell.
        goes_on = not end % 2 and end + 2 <= settled and later and later.origin == ply.target and later.gain > 1
        is_kept = all(level >= enough for level in levels[end + end % 2 : settled + 1 : 2])
        is_fair = gain > PIECE or levels[end] - gain <= 3 * (gain == PIECE)
        if levels[end] >= enough and is_kept and is_fair and not is_taken_back and not (goes_on and not end):
            return Proof(plies[: end + 1], min(gain, levels[end]))
    return None
