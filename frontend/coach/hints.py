"""The first step of a hint, which names the idea of the best move and gives away neither the piece nor the move."""

from collections.abc import Sequence

from frontend.coach.patterns import patterns_in
from frontend.coach.plies import Ply, plies_of
from frontend.coach.reasons import Motif
from frontend.coach.tactics import material_in, recapture_due
from frontend.game.rules import Position
from frontend.message import Message, mark

_IDEAS = {
    Motif.BACK_RANK_MATE: mark("Look for a mate on the back rank."),
    Motif.SMOTHERED_MATE: mark("The king is hemmed in by its own pieces. Look for a mate."),
    Motif.HANGING_PIECE: mark("A piece is not guarded well enough."),
    Motif.FORK: mark("Look for a fork: one piece that attacks two."),
    Motif.PIN: mark("Look for a pin: a piece that must not leave its line."),
    Motif.SKEWER: mark("Look for a skewer: attack a piece, and win the one behind it."),
    Motif.DISCOVERED_ATTACK: mark("Look for a move that uncovers another piece's attack."),
    Motif.DOUBLE_CHECK: mark("Look for a double check."),
    Motif.TRAPPED_PIECE: mark("An enemy piece is short of squares."),
    Motif.CAPTURING_DEFENDER: mark("Find the defender that holds things together, and take it."),
    Motif.DEFLECTION: mark("A defender has too much to do. Draw it away."),
    Motif.ATTRACTION: mark("Lure a piece to a square where you can attack it."),
    Motif.INTERFERENCE: mark("Close the line between a defender and what it guards."),
    Motif.INTERMEZZO: mark("Do not take back at once. Something stronger comes first."),
    Motif.PROMOTION: mark("A pawn can promote."),
    Motif.MATE_THREAT: mark("Threaten mate."),
}


def _quiet_idea(move: Ply) -> Message:
    scene, side = move.before, move.piece.side
    if scene.position.checked():
        return Message("You are in check. Compare all ways out of it.")
    if set(scene.loose(side)) - set(move.after.loose(side)) and not move.victim:
        return Message("One of your pieces is in danger.")
    if move.victim:
        return Message("Look at the captures.")
    return Message("Look at the checks.") if move.is_check else Message("Look for a quiet move.")


def idea_of(line: Sequence[Position]) -> Message:
    """Takes the positions along the best line, or along a puzzle's solution."""
    plies = plies_of(line)
    is_mate = plies[-1].is_mate and len(plies) % 2
    proof = None if is_mate else material_in(plies, recapture_due(plies[0].before.position))
    patterns = patterns_in(plies) if is_mate else patterns_in(proof.plies) if proof else []
    if is_mate and (not patterns or patterns[0].ply < len(plies)):
        return Message("Look for a mate.")
    if patterns:
        return Message(_IDEAS[patterns[0].motif])
    return Message("You can win material.") if proof else _quiet_idea(plies[0])
