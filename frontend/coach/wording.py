"""Puts reasons into sentences of the user's language.

A reason's point is a clause, which follows a few words that say when it holds: "Now", "Instead", or "After" some moves.
Translations should keep to the present tense and use no word that agrees with a piece's gender.
"""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from frontend.coach.names import joined, object_at, some, spoils, subject_at
from frontend.coach.plies import Ply, last_ply, levels_of, plies_of
from frontend.coach.reasons import CAUSES, NAMED_MATES, TACTICS, Motif, Reason, Start
from frontend.coach.scene import Scene
from frontend.config.i18n import tr, tr_n
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.text.notation import Notation
from frontend.text.outcomes import side_name

_MOST_TOLD, _SHORT_LINE = 2, 3
_SAY_THE_GAIN = Motif.HANGING_PIECE, Motif.MATERIAL, Motif.PROMOTION, Motif.BAD_TRADE


class _Words:
    """The names of the moves and pieces in one reason."""

    def __init__(self, reason: Reason, notation: Notation) -> None:
        self.reason, self.notation, self.scene = reason, notation, Scene(reason.position)
        self.plies = plies_of(reason.line)

    @property
    def ply(self) -> Ply:
        return self.plies[self.reason.ply]

    @property
    def move(self) -> str:
        position = self.reason.line[self.reason.ply]
        return self.notation.numbered(position) if self.reason.ply else self.notation.move(position)

    @property
    def tried(self) -> str:
        return self.notation.move(self.reason.tried)

    def line(self, positions: list[Position]) -> str:
        return " ".join(self.notation.line(positions))

    @property
    def winning_moves(self) -> str:
        """The line without a recapture at its end, so that a sentence does not seem to be about the loser's move."""
        line = self.reason.line
        return self.line(line[: len(line) - 1 + len(line) % 2]) if line[2:] else self.notation.move(line[0])

    def subject(self, place: int) -> str:
        return subject_at(self.scene, self.reason.squares[place])

    def object(self, place: int) -> str:
        return object_at(self.scene, self.reason.squares[place])

    def square(self, place: int) -> str:
        return self.scene.position.rules.grid.name(self.reason.squares[place])

    def side(self, place: int) -> str:
        return side_name(self.scene.position.rules, self.scene.pieces[self.reason.squares[place]].side)

    @property
    def mate_length(self) -> int:
        return self.reason.number if self.reason.tried.rules.numbers_plies else (self.reason.number + 1) // 2

    @property
    def spoils(self) -> str:
        """What the move before the line took is named too, if the reason's gain allows for it."""
        earlier = last.victim if (last := last_ply(self.reason.origin)) else None
        is_traded = earlier and levels_of(self.plies)[-1] - earlier.value >= self.reason.number
        return spoils(self.plies, earlier if is_traded else None)

    def framed(self, point: str) -> str:
        reason = self.reason
        if reason.ply:
            moves = self.line(reason.line[: reason.ply])
            if reason.is_missed:
                return tr("Instead, after {moves}, {point}.", moves=moves, point=point)
            return tr("After {moves}, {point}.", moves=moves, point=point)
        if reason.start is Start.WITH:
            return tr("Here {point}.", point=point)
        return tr("Instead, {point}.", point=point) if reason.is_missed else tr("Now {point}.", point=point)


def _mate(w: _Words) -> str:
    if w.reason.number == 1:
        return tr("{move} is mate", move=w.move)
    return tr_n("{move} forces mate in {count} move", "{move} forces mate in {count} moves", w.mate_length, move=w.move)


def _material(w: _Words) -> str:
    last, first = last_ply(w.reason.origin), w.plies[0]
    is_recapture = last and last.victim and first.takes(last.target) and last.victim.value >= last.piece.value
    if last and is_recapture and w.reason.start is not Start.AFTER and not w.plies[2:]:
        return tr("{move} takes back {piece}", move=w.move, piece=object_at(w.scene, last.target))
    if w.plies[2:]:
        return tr("{moves} wins {spoils}", moves=w.winning_moves, spoils=w.spoils)
    if not w.plies[1:] and first.victim and first.after.winnings(first.piece):  # The line takes back only later.
        return tr("{move} takes {piece}", move=w.move, piece=object_at(w.scene, first.victim.square))
    return tr("{move} wins {spoils}", move=w.move, spoils=w.spoils)


def _hanging_piece(w: _Words) -> str:
    last, victim = last_ply(w.reason.origin), w.scene.pieces[w.reason.squares[0]]
    is_traded = last is not None and last.victim is not None and last.target == victim.square
    if is_traded or w.ply.after.attackers(victim.square, victim.side):
        return _material(w) if w.reason.number else tr("{move} takes {piece}", move=w.move, piece=w.object(0))
    return tr("{move} takes {piece}, which has no defender", move=w.move, piece=w.object(0))


def _pin(w: _Words) -> str:
    names = {"move": w.move, "behind": w.object(2)}
    if len(w.reason.squares) > 3:
        return tr("{move} works because {piece} is pinned to {behind}", piece=w.subject(1), **names)
    if w.reason.squares[0] == w.ply.target:
        return tr("{move} pins {piece} to {behind}", piece=w.object(1), **names)
    return tr("{move} attacks {piece}, which is pinned to {behind}", piece=w.object(1), **names)


def _discovered_attack(w: _Words) -> str:
    if w.scene.pieces[w.reason.squares[1]].is_king:
        return tr("{move} uncovers a check by {attacker}", move=w.move, attacker=w.subject(0))
    return tr(
        "{move} uncovers an attack by {attacker} on {piece}", move=w.move, attacker=w.subject(0), piece=w.object(1)
    )


def _guarded(w: _Words) -> str:
    """Names the piece on the guarded square, or the square if that piece is not the guard's own."""
    guard, guarded = (w.scene.pieces.get(at) for at in w.reason.squares[:2])
    is_own = guard and guarded and guard.side is guarded.side and not guarded.is_king
    return w.object(1) if is_own else tr("object|the square {square}", square=w.square(1))


def _promotion(w: _Words) -> str:
    if w.scene.has_drops or w.reason.ply == len(w.plies):
        return tr("{piece} is a lasting gain", piece=w.subject(0))
    return tr("{move} turns the pawn into {piece}", move=w.move, piece=some(w.ply.piece.kind))


def _mate_threat(w: _Words) -> str:
    return tr("{move} threatens mate, beginning on {square}", move=w.move, square=w.square(1))


def _shelter(w: _Words) -> str:
    if w.scene.has_drops:
        return tr("{king} has fewer defenders beside it", king=w.subject(0))
    return tr("{king} has fewer pawns in front of it", king=w.subject(0))


def _weak_pawn(w: _Words) -> str:
    if w.reason.number:
        return tr("{pawn} is doubled", pawn=w.subject(0))
    return tr("{pawn} is isolated, so no pawn can guard it", pawn=w.subject(0))


def _draw(w: _Words) -> str:
    if (outcome := w.reason.position.outcome()) is None:
        return tr("the moves only repeat")
    return tr("it is stalemate, a draw") if outcome.ending is Ending.STALEMATE else tr("it is a draw")


_POINTS: dict[Motif, Callable[[_Words], str]] = {
    Motif.MATE: _mate,
    Motif.HANGING_PIECE: _hanging_piece,
    Motif.FORK: lambda w: tr("{move} forks {one} and {other}", move=w.move, one=w.object(0), other=w.object(1)),
    Motif.PIN: _pin,
    Motif.SKEWER: lambda w: tr(
        "{move} skewers {piece}, with {behind} behind it", move=w.move, piece=w.object(0), behind=w.subject(1)
    ),
    Motif.DISCOVERED_ATTACK: _discovered_attack,
    Motif.DOUBLE_CHECK: lambda w: tr(
        "{move} is double check, for {attacker} attacks the king too", move=w.move, attacker=w.subject(0)
    ),
    Motif.TRAPPED_PIECE: lambda w: tr("{move} traps {piece}, which has no safe square", move=w.move, piece=w.object(0)),
    Motif.CAPTURING_DEFENDER: lambda w: tr(
        "{move} removes {guard}, which guards {guarded}", move=w.move, guard=w.object(0), guarded=_guarded(w)
    ),
    Motif.DEFLECTION: lambda w: tr(
        "{move} draws away {guard}, which guards {guarded}", move=w.move, guard=w.object(0), guarded=_guarded(w)
    ),
    Motif.ATTRACTION: lambda w: tr(
        "{move} lures {piece} to {square}, into the attack {next}",
        move=w.move,
        piece=w.object(0),
        square=w.scene.position.rules.grid.name(w.ply.target),
        next=w.notation.move(w.reason.line[w.reason.ply + 2]),
    ),
    Motif.INTERFERENCE: lambda w: tr(
        "{move} closes the line on which {guard} guards {guarded}", move=w.move, guard=w.subject(0), guarded=_guarded(w)
    ),
    Motif.INTERMEZZO: lambda w: tr("{move} comes first, and {piece} is taken later", move=w.move, piece=w.subject(0)),
    Motif.PROMOTION: _promotion,
    Motif.MATERIAL: _material,
    Motif.MATE_THREAT: _mate_threat,
    Motif.PERPETUAL_CHECK: lambda w: tr("{move} draws by perpetual check", move=w.move),
    Motif.DRAW: _draw,
    Motif.KING_SHELTER: _shelter,
    Motif.KING_ATTACK: lambda w: tr_n(
        "{count} piece bears down on {king}", "{count} pieces bear down on {king}", w.reason.number, king=w.object(0)
    ),
    Motif.CASTLING: lambda w: tr("{king} can no longer castle", king=w.subject(0)),
    Motif.PASSED_PAWN: lambda w: tr("{pawn} is a passed pawn", pawn=w.subject(0)),
    Motif.WEAK_PAWN: _weak_pawn,
    Motif.SHUT_IN: lambda w: tr("{piece} is shut in", piece=w.subject(0)),
    Motif.DEVELOPMENT: lambda w: tr(
        "{side} is behind in development, with {pieces} still at home",
        side=w.side(0),
        pieces=joined([w.subject(place) for place in range(len(w.reason.squares))][:_MOST_TOLD]),
    ),
    Motif.SEVENTH_RANK: lambda w: tr("{piece} has got in among the pawns", piece=w.subject(0)),
    Motif.BISHOP_PAIR: lambda w: tr("only {side} has both bishops", side=w.side(0)),
    Motif.TEMPO: lambda w: tr("{side} has lost two moves in running from threats", side=w.side(0)),
    Motif.SPACE: lambda w: tr("{pawn} cramps the other side", pawn=w.subject(0)),
    Motif.ACTIVITY: lambda w: tr_n(
        "{side}'s pieces reach {count} square less than the opponent's",
        "{side}'s pieces reach {count} squares fewer than the opponent's",
        w.reason.number,
        side=w.side(0),
    ),
    Motif.KING_ACTIVITY: lambda w: tr(
        "{king} is further from the pawns than {other}", king=w.subject(0), other=w.subject(1)
    ),
}


def _bad_trade(w: _Words) -> str:
    moves = w.winning_moves if w.reason.number else w.line(w.reason.line)
    if w.reason.number:
        return tr("{move} is a bad trade: {moves} wins {spoils}.", move=w.tried, moves=moves, spoils=w.spoils)
    return tr("{move} allows {moves}, a trade into a worse pawn ending.", move=w.tried, moves=moves)


def _won_ending(w: _Words) -> str:
    if w.reason.number > 1:
        return tr("The tablebases show that {best} wins, and {move} loses.", best=w.move, move=w.tried)
    return tr("The tablebases show that {best} wins, and {move} only draws.", best=w.move, move=w.tried)


def _deep(w: _Words) -> str:
    if w.reason.start is Start.WITH:
        return tr("There is no tactic behind it. The engine goes on with {moves}.", moves=w.line(w.reason.line))
    return tr("The reason lies deep. The engine answers {moves}.", moves=w.line(w.reason.line))


def _threat(w: _Words) -> str:
    if w.scene.pieces[w.reason.squares[0]].is_king:
        return tr("{move} threatens mate, beginning on {square}.", move=w.tried, square=w.square(2))
    return tr("{move} threatens to win {piece}.", move=w.tried, piece=w.object(0))


def _defence(w: _Words) -> str:
    if w.scene.pieces[w.reason.squares[0]].is_king:
        return tr("{move} stops the threat of mate.", move=w.tried)
    return tr("{move} saves {piece}.", move=w.tried, piece=w.object(0))


_SENTENCES: dict[Motif, Callable[[_Words], str]] = {
    Motif.BACK_RANK_MATE: lambda w: tr("It is a back-rank mate: its own pieces shut in {king}.", king=w.object(0)),
    Motif.SMOTHERED_MATE: lambda w: tr("It is a smothered mate: its own pieces surround {king}.", king=w.object(0)),
    Motif.IGNORED_THREAT: lambda w: tr("{move} ignores the threat of {threat}.", move=w.tried, threat=w.move),
    Motif.DEFENDER_MOVED: lambda w: tr(
        "With {move}, the {piece} stops guarding {guarded}.",
        move=w.tried,
        piece=tr(w.scene.pieces[w.reason.squares[0]].kind.name),
        guarded=_guarded(w),
    ),
    Motif.BAD_TRADE: _bad_trade,
    Motif.WON_ENDING: _won_ending,
    Motif.DRAWN_ENDING: lambda w: tr(
        "The tablebases show that {best} draws, and {move} loses.", best=w.move, move=w.tried
    ),
    Motif.DEEP: _deep,
    Motif.ONLY_MOVE: lambda w: tr("Every move but {move} is a blunder.", move=w.tried),
    Motif.SACRIFICE: lambda w: tr("{move} gives up {piece}, and is right to.", move=w.tried, piece=w.object(0)),
    Motif.THREAT: _threat,
    Motif.DEFENCE: _defence,
}


def reason_text(reason: Reason, notation: Notation, earlier: Reason | None = None) -> str:
    """`earlier` is the reason that has just been told, whose moves need not be said again."""
    words = _Words(reason, notation)
    if reason.motif in _SENTENCES:
        return _SENTENCES[reason.motif](words)
    point = _POINTS[reason.motif](words)
    if earlier and earlier.motif in _POINTS and (earlier.start, earlier.ply) == (reason.start, reason.ply):
        return tr("Besides, {point}.", point=point)
    return words.framed(point)


def told(reasons: Sequence[Reason]) -> list[Reason]:
    """Chooses the few reasons that tell the story: the cause, two points of its line, and a short one of the other."""
    own = [one for one in reasons if one.start is reasons[0].start]
    others = [one for one in reasons if one not in own and one.motif not in CAUSES]
    others = [one for one in others if one.motif is Motif.MATE or len(one.line) <= _SHORT_LINE]
    if own and own[0].motif is Motif.BAD_TRADE:
        return own[:1]
    causes, points = [one for one in own if one.motif in CAUSES], [one for one in own if one.motif not in CAUSES]
    asides = (Motif.INTERMEZZO, Motif.PROMOTION) if points and points[0].motif is Motif.MATE else (Motif.INTERMEZZO,)
    later = [
        one for one in points[1:] if one.motif in NAMED_MATES or (one.motif not in asides and one.ply < _SHORT_LINE)
    ]
    if later and points[0].motif is Motif.ATTRACTION:  # Its point lies in the move that follows it.
        later.sort(key=lambda one: one.ply == points[0].ply)
    return [*causes, *points[:1], *later[: _MOST_TOLD - 1], *others[:1]]


def _outcome_text(own: list[Reason], notation: Notation) -> str:
    """A pattern's sentence names what is attacked. This one says what is won in the end."""
    tactics = [one for one in own if one.motif in TACTICS and one.motif is not Motif.MATE_THREAT and one.line]
    if not tactics or not tactics[0].number or any(one.motif in (*_SAY_THE_GAIN, Motif.MATE) for one in own):
        return ""
    words, last = _Words(tactics[0], notation), last_ply(tactics[0].origin)
    # A line that tries one defence may win more than is sure.
    is_sure = levels_of(words.plies)[-1] - tactics[0].number in (0, last.gain if last else 0)
    if is_sure and not words.plies[-1].is_mate:
        return tr("That wins {spoils}.", spoils=words.spoils)
    return tr("The point is {moves}.", moves=words.line(tactics[0].line)) if words.plies[1:] else ""


def reasons_text(reasons: Sequence[Reason], notation: Notation) -> str:
    """Returns the sentences of those reasons that are told."""
    sentences = []
    for _, group in groupby(told(reasons), lambda one: one.start):
        own = list(group)
        sentences += [reason_text(one, notation, earlier) for earlier, one in pairwise([None, *own]) if one]
        sentences.append("" if sentences[len(own) :] else _outcome_text(own, notation))
    return " ".join(filter(None, sentences))
