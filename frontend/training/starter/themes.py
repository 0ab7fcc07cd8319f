"""The themes of a line, under Lichess's names. The motifs are those that the coach finds in it."""

from collections.abc import Sequence

from frontend.coach.patterns import patterns_in
from frontend.coach.plies import Proof, plies_of
from frontend.coach.reasons import TACTICS, Motif
from frontend.coach.tactics import material_in, recapture_due
from frontend.evaluation.phases import phase_of
from frontend.game.rules import Position
from frontend.training.puzzles import ENGINE_MADE, TSUME
from frontend.training.starter.finds import Find

MOTIFS = TACTICS[: TACTICS.index(Motif.MATERIAL) + 1]
_LENGTHS = "oneMove", "short", "long", "veryLong"


def proof_in(position: Position, moves: Sequence[str]) -> Proof | None:
    """Returns as much of the line as shows that it mates, or wins more than a pawn for good."""
    plies = plies_of(position.line(moves))
    if len(plies) % 2 and plies[-1].is_mate:
        return Proof(plies, 0)
    return material_in(plies, recapture_due(position), counts_pawns=False)


def solver_moves(proof: Proof) -> int:
    return (len(proof.plies) + 1) // 2


def motifs_of(proof: Proof) -> list[Motif]:
    found = [one.motif for one in patterns_in(proof.plies) if one.motif in MOTIFS]
    return [Motif.MATE, *found] if proof.is_mate else found or [Motif.MATERIAL]


def themes_of(find: Find) -> list[str]:
    """Returns none if the coach does not see the gain within the solution. A tsume has only its length."""
    position, moves = find.position, find.moves.split()
    if find.game == "shogi":
        return [ENGINE_MADE, TSUME, f"{TSUME}In{len(moves)}"]
    proof, length = proof_in(position, [*moves, *find.sequel.split()]), (len(moves) + 1) // 2
    if proof is None or solver_moves(proof) > length:
        return []
    mate = [f"mateIn{length}"] * proof.is_mate
    return [ENGINE_MADE, *motifs_of(proof), *mate, _LENGTHS[min(length, len(_LENGTHS)) - 1], phase_of(position)]
