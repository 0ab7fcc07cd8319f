"""Finds the good moves that have earned praise, and says what any good move achieves."""

from typing import NamedTuple

from frontend.coach.causes import threat_in
from frontend.coach.explaining import lengthened
from frontend.coach.plies import PIECE, Ply, Proof, last_ply, levels_of
from frontend.coach.reasons import Merit, Motif, Reason, Start
from frontend.coach.tactics import own_tactics, plies_in, recapture_due
from frontend.evaluation.accuracy import LOSSES, Judgement, winning_percent
from frontend.evaluation.evaluation import Evaluation, count_moves
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.steps import Steps, evaluate, shortened
from frontend.game.rules import NULL_MOVE, Square
from frontend.protocols.messages import Limit, Request
from frontend.required import required

# These are winning percentages, or losses of them.
_MOST_LOSS, _LEAST_AFTER_A_SACRIFICE, _WON_ANYWAY, _LOST_ANYWAY = 2, 45, 90, 25
_LEAST_CHOICE, _SHOWN_PLIES = 4, 6
OBVIOUS_SHARE = 0.6
"""An only move that more people than this would play earns no praise."""


class Praise(NamedTuple):
    merit: Merit
    reasons: list[Reason]


def _own_line(judged: JudgedMove) -> Evaluation:
    """Returns the evaluation of the position before the move, as if the engine had chosen that move."""
    best, reply, tried = judged.best, judged.reply, judged.tried
    if tried.move == best.move or not best.lines:
        return best
    line = best.lines[0]._replace(moves=(tried.move, *(reply.lines[0].moves if reply and reply.lines else ())))
    if reply and reply.score:
        score = reply.score.seen_by(best.position.side)
        line = line._replace(score=score._replace(value=score.value + (score.mate and score.value > 0)))
    return best._replace(lines=(line,), move=tried.move)


def _offered(plies: list[Ply]) -> Square | None:
    """Returns the piece that the move gives up, if the line takes it and does not win as much back at once."""
    if len(plies) < 3 or (victim := plies[1].victim) is None or victim.is_pawn:
        return None
    move, levels = plies[0], levels_of(plies)
    was_safe = victim.square == move.target or not move.before.winnings(victim)
    is_free = move.after.winnings(victim) - move.gain >= PIECE
    is_cornered = victim.square == move.target and move.origin in move.before.pieces
    is_cornered = is_cornered and move.before.winnings(move.before.pieces[move.origin]) > 0
    return victim.square if was_safe and is_free and not is_cornered and levels[2] <= -1 else None


def _is_obvious(move: Ply) -> bool:
    """Taking what is there to take, and stepping out of check, are found without thought."""
    position = move.before.position
    is_safe_capture = move.victim is not None and move.after.winnings(move.piece) <= move.gain
    return is_safe_capture or count_moves(position) < _LEAST_CHOICE or move.is_mate


def _is_only_move(judged: JudgedMove, limit: Limit) -> Steps[bool]:
    """A short search comes first, and rules out most moves."""
    position, least = judged.best.position, LOSSES[Judgement.BLUNDER]
    for each in (shortened(limit), limit):
        found = yield from evaluate(Request(position, each, lines=2))
        if len(found.lines) < 2 or found.move != judged.tried.move:
            return False
        first, second = (winning_percent(line.score, position.rules) for line in found.lines[:2])
        if first - second < least:
            return False
    return True


def praise(judged: JudgedMove, earlier: JudgedMove | None, share: float, limit: Limit) -> Steps[Praise | None]:
    """`earlier` is the opponent's move before this one, and `share` is the part of all people who play this one."""
    before, after, tried = judged.before, judged.after, judged.tried
    if before is None or after is None or required(judged.loss) > _MOST_LOSS or tried.move == NULL_MOVE:
        return None
    own = _own_line(judged)
    if after < _LOST_ANYWAY or not (plies := plies_in(own)):
        return None
    is_a_chance = earlier is not None and earlier.judgement in (Judgement.MISTAKE, Judgement.BLUNDER)
    was_won = earlier is not None and earlier.before is not None and 100 - earlier.before > _WON_ANYWAY
    line = [ply.position for ply in plies[:_SHOWN_PLIES]]
    if after >= _LEAST_AFTER_A_SACRIFICE and (offered := _offered(plies)):
        tactics = own_tactics((yield from lengthened(own, limit)))
        if not was_won or any(one.motif is Motif.MATE for one in tactics):
            sacrifice = Reason(Motif.SACRIFICE, Start.WITH, tried, line, 1, (offered,))
            return Praise(Merit.SACRIFICE, [sacrifice, *tactics])
    tactics = own_tactics((yield from lengthened(own, limit))) if is_a_chance else []
    if tactics and (tactics[0].motif is Motif.MATE or tactics[0].number - recapture_due(own.position) >= PIECE):
        return Praise(Merit.CHANCE, tactics)
    is_a_find = share <= OBVIOUS_SHARE and not was_won and not _is_obvious(plies[0]) and tried.move == judged.best.move
    if is_a_find and (yield from _is_only_move(judged, limit)):
        return Praise(Merit.ONLY_MOVE, [Reason(Motif.ONLY_MOVE, Start.WITH, tried, line), *own_tactics(own)])
    return None


def _prize(threat: Proof) -> Square | None:
    """Returns where the king or the most valuable piece that the threat would win stands now."""
    scene = threat.plies[0].before
    if threat.is_mate:
        return required(scene.king(scene.position.side.other)).square
    victims = (ply.victim for ply in threat.plies[::2] if ply.victim and ply.victim in scene.pieces.values())
    victim = max(victims, key=lambda one: one.value, default=None)
    return victim.square if victim else None


def merits(judged: JudgedMove, limit: Limit) -> Steps[list[Reason]]:
    """Says what a good move wins, threatens or guards against. Otherwise it shows how the engine goes on."""
    own, tried = (yield from lengthened(_own_line(judged), limit)), judged.tried
    if tactics := own_tactics(own):
        return tactics
    move, line = required(last_ply(tried)), own.best_line()[:_SHOWN_PLIES] or [tried]
    if move.victim and recapture_due(own.position):
        return [Reason(Motif.MATERIAL, Start.WITH, tried, line[:1])]
    reasons = []
    old = yield from threat_in(own.position, shortened(limit))
    new = yield from threat_in(tried, shortened(limit))
    is_still_lost = judged.reply is not None and bool(own_tactics(judged.reply))
    for motif, threat, ply in ((Motif.DEFENCE, None if is_still_lost else old, 0), (Motif.THREAT, new, 1)):
        if threat and len(threat.plies) <= _SHOWN_PLIES and (prize := _prize(threat)):
            first = threat.plies[0]
            reasons.append(Reason(motif, Start.WITH, tried, line, ply, (prize, first.origin, first.target)))
    return reasons or [Reason(Motif.DEEP, Start.WITH, tried, line)]
