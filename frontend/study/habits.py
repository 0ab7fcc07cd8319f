"""The advice with which a guided review ends: a habit that would have prevented the mistakes. It is model-written."""

from frontend.coach.reasons import NAMED_MATES, Motif
from frontend.config.i18n import tr
from frontend.message import mark
from frontend.study.story import Focus

_FORCING = mark("Before you choose a move, look at each of your checks, captures and threats.")
_WITHOUT_A_MOTIF = mark(
    "No simple tactic explains these moves. Play through the better lines, and ask what each of their moves is for."
)
_HABITS: dict[tuple[Motif, ...], tuple[str, ...]] = {
    (Motif.MATE, *NAMED_MATES, Motif.MATE_THREAT, Motif.DOUBLE_CHECK): (
        mark("Before you move, look at every check that your opponent will have, and at where your king could go."),
        mark("When the enemy king is short of squares, try every check, even one that gives up a piece."),
    ),
    (Motif.HANGING_PIECE, Motif.DEFENDER_MOVED): (
        mark("Before you let go of a piece, ask what your opponent can then take, and whether you could take back."),
        mark("After each of your opponent's moves, ask what it has left unguarded."),
    ),
    (Motif.FORK,): (
        mark(
            "Forks feed on unguarded pieces. Keep yours guarded, and look for squares from which two can be attacked."
        ),
        mark("Find the enemy king and the unguarded pieces, then look for a square that attacks two of them."),
    ),
    (Motif.PIN, Motif.SKEWER, Motif.DISCOVERED_ATTACK): (
        mark("Notice when your pieces stand on a line with an enemy piece, even if something is still in between."),
        mark("Follow the lines of your long-range pieces right through whatever stands in their way."),
    ),
    (Motif.TRAPPED_PIECE, Motif.SHUT_IN): (
        mark("Before you place a piece, count the safe squares that it will have left."),
        mark("When an enemy piece has few squares, look for a way to attack it or to take the last ones away."),
    ),
    (Motif.CAPTURING_DEFENDER, Motif.DEFLECTION, Motif.INTERFERENCE, Motif.ATTRACTION): (
        mark("Where one piece holds your position together, ask whether it can be taken, lured away or cut off."),
        mark("When one defender spoils your idea, look for a way to take it, lure it away or cut it off."),
    ),
    (Motif.MATERIAL, Motif.BAD_TRADE, Motif.INTERMEZZO): (
        mark("Play each exchange to its end in your head, and count what both sides have taken."),
        _FORCING,
    ),
    (Motif.IGNORED_THREAT,): (mark("After each of your opponent's moves, first ask what it threatens."),),
    (Motif.PROMOTION, Motif.PASSED_PAWN): (
        mark("Count the moves that each side needs to promote, and see who can stop it in time."),
    ),
    (Motif.PERPETUAL_CHECK, Motif.DRAW): (
        mark("When you are ahead, make sure that your opponent has a move left, and no endless checks."),
        mark("When you are behind, look for endless checks and other ways to force a draw."),
    ),
    (Motif.WON_ENDING, Motif.DRAWN_ENDING, Motif.KING_ACTIVITY): (
        mark("In an ending, one move can decide. Slow down, count the moves, and put your king to work."),
    ),
    (Motif.KING_SHELTER, Motif.KING_ATTACK, Motif.CASTLING): (
        mark("Get your king to safety early, and keep its defenders beside it."),
    ),
    (Motif.WEAK_PAWN,): (mark("A pawn cannot go back. Before a pawn move or a trade, ask who will guard your pawns."),),
    (Motif.DEVELOPMENT, Motif.ACTIVITY): (
        mark("When nothing is urgent, find your worst piece and give it a better square."),
    ),
}
"""Where there are two habits, the first is for what was allowed and the second for what was missed."""


def habit_text(focus: Focus) -> str:
    if focus.motif is None:
        return tr(_WITHOUT_A_MOTIF)
    habits = next((texts for motifs, texts in _HABITS.items() if focus.motif in motifs), (_FORCING,))
    return tr(habits[-1] if focus.is_missed else habits[0])
