"""Moves, pieces and clocks in words, for a user who listens instead of looking."""

import math
from collections import defaultdict

from frontend.config.i18n import tr, tr_n
from frontend.game.outcome import Ending, Side
from frontend.game.rules import Position, Square
from frontend.game.score import Score
from frontend.message import mark
from frontend.text.numbers import mate_length, score_text
from frontend.text.outcomes import outcome_text, side_name

_CASTLING = {"O-O": mark("{side} castles short."), "O-O-O": mark("{side} castles long.")}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def spoken(position: Position) -> str:
    """Describes the move that led to a position, and the check or mate that it gave."""
    if position.parent is None:
        return tr("Starting position.")
    sentences = _move_sentences(position.parent, position)
    if position.checked():
        outcome = position.outcome()
        is_mate = outcome and outcome.ending is Ending.MATE
        sentences.append(outcome_text(outcome, position.rules) if outcome and is_mate else tr("king|Check."))
    return " ".join(map(capitalised, sentences))


def _move_sentences(before: Position, after: Position) -> list[str]:
    rules, mover, span = before.rules, before.side, after.last_span()
    if span is None:
        return [tr("{side} passes.", side=side_name(rules, mover))]
    if castling := _CASTLING.get(after.notation.rstrip("+#")):
        return [tr(castling, side=side_name(rules, mover))]
    origin, target = span
    pieces, names = before.pieces(), {"origin": rules.grid.name(origin), "target": rules.grid.name(target)}
    if dropped := rules.grid.hands.get(origin):
        return [tr("{piece} is dropped on {target}.", piece=tr(rules.piece_names[dropped]), **names)]
    names["piece"] = tr(rules.piece_names[pieces[origin]])
    taken = next(iter(before.kinds(mover.other).keys() - after.kinds(mover.other).keys()), None)
    if taken is None:
        sentences = [tr("{piece} from {origin} to {target}.", **names)]
    elif taken == target:
        victim = tr(rules.piece_names[pieces[taken]])
        sentences = [tr("{piece} from {origin} takes {victim} on {target}.", victim=victim, **names)]
    else:
        sentences = [tr("{piece} from {origin} takes en passant and lands on {target}.", **names)]
    if after.pieces()[target] != pieces[origin]:
        sentences.append(tr("Promotion: {piece}.", piece=tr(after.kinds(mover)[target].name)))
    return sentences


def turn_text(position: Position) -> str:
    return tr("{side} to move.", side=side_name(position.rules, position.side))


def score_sentence(score: Score, position: Position) -> str:
    """Says a score of `position`, from the first side's view."""
    if not score.mate:
        return tr("Score {score}.", score=score_text(score, position).lstrip("≤≥"))
    winner = side_name(position.rules, Side(score.value < 0))
    if score.is_mate_of_unknown_length:
        return tr("{side} has a forced mate.", side=winner)
    return tr("{side} mates in {count}.", side=winner, count=mate_length(score, position))


def pieces_text(position: Position, side: Side) -> str:
    """Lists one side's pieces on the board, the most valuable first, and then those that it holds in hand."""
    rules, squares = position.rules, defaultdict[str, list[str]](list)
    for square, kind in sorted(position.kinds(side).items(), key=lambda item: (-item[1].value, item[0])):
        squares[tr(kind.name)].append(rules.grid.name(square))
    listed = "; ".join(f"{name} {', '.join(places)}" for name, places in squares.items())
    sentences = [f"{side_name(rules, side)}: {listed or tr('no pieces')}."]
    if rules.grid.hands:
        # Each hand is a column just off the board, and the first side's is the one on the right.
        own = {place: count for place, count in position.hands().items() if (place[0] < 0) == bool(side)}
        held = "; ".join(f"{tr(rules.piece_names[rules.grid.hands[place]])}, {count}" for place, count in own.items())
        sentences.append(tr("In hand: {pieces}.", pieces=held or tr("no pieces")))
    return " ".join(sentences)


def square_text(position: Position, square: Square) -> str:
    """Says what stands on a square of the board, and which pieces of each side bear on it."""
    rules, pieces = position.rules, position.pieces()
    piece = tr(rules.piece_names[pieces[square]]) if square in pieces else tr("empty")
    sentences = [f"{rules.grid.name(square)}, {piece}."]
    for side in Side:
        own = position.kinds(side)
        if found := [f"{tr(own[at].name)} {rules.grid.name(at)}" for at in own if square in position.attacks(at)]:
            sentence = mark("{side} defends it: {pieces}.") if square in own else mark("{side} attacks it: {pieces}.")
            sentences.append(tr(sentence, side=side_name(rules, side), pieces=", ".join(found)))
    return " ".join(sentences if sentences[1:] else [*sentences, tr("No piece attacks or defends it.")])


def duration_text(seconds: float) -> str:
    """Says a clock's time in words, rounded down to the second as the clock shows it."""
    minutes, rest = divmod(math.floor(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [tr_n("{count} hour", "{count} hours", hours)] if hours else []
    if minutes:
        parts.append(tr_n("{count} minute", "{count} minutes", minutes))
    if rest or not parts:
        parts.append(tr_n("{count} second", "{count} seconds", rest))
    return " ".join(parts)
