"""Reading a plain game quickly: one line of moves in the usual spelling, with their times and comments.

The moves are played on one board and written as KIF at once, and no tree is built for them. The ordinary reader still
reads all that stands before the first move, and all from the last move on. It sees one node in the place of the other
moves. So the tags, the start and the ending are read and written by the same code as in any other game.
"""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rsshogi.core import Board, Move

from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.rules.shogi import spelling
from frontend.rules.shogi.files.csa import CsaReader
from frontend.rules.shogi.files.game_reader import GameReader
from frontend.rules.shogi.files.kif import KIF, Written, move_line
from frontend.rules.shogi.files.kif_reader import KifReader
from frontend.rules.shogi.files.sfen_lines import SfenReader
from frontend.rules.shogi.pieces import FROM_CSA, FROM_KANJI, HAND_ORDER, KINDS, NUMERALS, PROMOTABLE, square_name
from frontend.rules.shogi.position import REPETITIONS, ShogiPosition
from frontend.rules.source import PlainGame

LONGEST_GAME = 200_000
"""A game of so many bytes is far within all of the limits."""
_MOST_MOVES = 2000
_REMEMBERED = 2**16

_KIF_MOVE = re.compile(
    rf"([0-9]{{1,4}}) +([１-９][{NUMERALS}]|同\u3000?)({'|'.join(FROM_KANJI)})(打|(?:不?成)?\([1-9]{{2}}\))"
    r"(?: *\( ?([0-9]{1,4}):([0-9]{1,2})(?:/[0-9: ]*)?\))?"
)
_CSA_MOVE = re.compile(r"([+-](?:00|[1-9]{2})[1-9]{2}[A-Z]{2})(?:,T([0-9]{1,7}))?")
_CSA_TIME = re.compile(r"T[0-9]{1,7}")
_USI_MOVE = r"(?:[1-9][a-i][1-9][a-i]\+?|[PLNSGBR]\*[1-9][a-i])"
_USI_LINE = re.compile(
    rf"((?:position )?(?:startpos|sfen [\w+/]+ [bw] [\w-]+ \d+)) moves((?: {_USI_MOVE})+)((?: [a-z_]+)?)", re.ASCII
)
_SPACES = re.compile(" {2,}")
_PIECE_SHIFT, _KIND_BITS, _SECOND_SIDE = 16, 15, 16
"""In rsshogi's number for a move, the piece that arrives stands above the squares."""


class _Meaning(NamedTuple):
    """A move that a text may mean."""

    move: Move
    usi: str
    piece: int = 0
    """The piece that must arrive, under `mask`."""
    mask: int = 0


class _Step:
    """A move's line, and the notes below it."""

    __slots__ = ("comments", "line", "meanings", "seconds")

    def __init__(self, line: int, meanings: tuple[_Meaning, ...], seconds: int = 0) -> None:
        self.line, self.meanings, self.seconds = line, meanings, seconds
        self.comments: list[str] = []


def _meanings(origin: str, target: str, kind: str, promotes: bool, side: int | None = None) -> tuple[_Meaning, ...]:
    """`kind` is the piece's before the move, and a drop has no `origin`. An impossible move has no meaning."""
    if (promotes and kind not in PROMOTABLE) or origin == target or not (origin or kind in HAND_ORDER):
        return ()
    usi, piece = (origin or f"{kind}*") + target + "+" * promotes, KINDS.index("+" * promotes + kind)
    if side is None:
        return (_Meaning(Move.from_usi(usi), usi, piece, _KIND_BITS),)
    return (_Meaning(Move.from_usi(usi), usi, piece | _SECOND_SIDE * side, _KIND_BITS | _SECOND_SIDE),)


@functools.lru_cache(_REMEMBERED)
def _kif_meanings(target: str, piece: str, action: str) -> tuple[_Meaning, ...]:
    origin = "" if action == "打" else square_name(*action[-3:-1])
    return _meanings(origin, square_name(str(int(target[0])), target[1]), FROM_KANJI[piece], action[0] == "成")


@functools.lru_cache(_REMEMBERED)
def _csa_meanings(text: str) -> tuple[_Meaning, ...]:
    """CSA names the piece as it is after the move, so a promoted one may have been promoted just now."""
    if not (kind := FROM_CSA.get(text[5:])):
        return ()
    origin, target, side = "" if text[1] == "0" else square_name(*text[1:3]), square_name(*text[3:5]), text[0] == "-"
    promotion = _meanings(origin, target, kind[1:], True, side) if origin and kind[0] == "+" else ()
    return _meanings(origin, target, kind, False, side) + promotion


@functools.lru_cache(_REMEMBERED)
def _usi_meanings(text: str) -> tuple[_Meaning, ...]:
    return (_Meaning(Move.from_usi(text), text),) if text[:2] != text[2:4] else ()


def _is_plain(comment: str) -> bool:
    """A command such as `[%emt 0:00:05]`, or a tab, would not be written as it was read."""
    return "[%" not in comment and comment.replace("\u3000", " ").isprintable()


def _kif_steps(lines: list[str], first: int) -> Iterator[_Step]:
    step, count, target = _Step(0, ()), 0, ""
    for at in range(first, len(lines)):
        if found := _KIF_MOVE.fullmatch(line := lines[at]):
            number, square, piece, action, minutes, seconds = found.groups()
            count, target = count + 1, target if square[0] == "同" else square
            if int(number) != count or not target:
                return
            spent = 60 * int(minutes) + int(seconds) if minutes else 0
            yield (step := _Step(at, _kif_meanings(target, piece, action), spent))
        elif line.startswith("*") and _is_plain(line):
            step.comments.append(line[1:])
        elif line:
            return


def _csa_steps(lines: list[str], first: int) -> Iterator[_Step]:
    step = _Step(0, ())
    for at in range(first, len(lines)):
        if _CSA_TIME.fullmatch(line := lines[at]):
            step.seconds = int(line[1:])
        elif found := _CSA_MOVE.fullmatch(line):
            yield (step := _Step(at, _csa_meanings(found[1]), int(found[2] or 0)))
        elif line.startswith("'*") and _is_plain(line):
            step.comments.append(line[1:] if line.startswith("'** ") else line[2:])
        elif line:
            return


def _steps_in(
    lines: list[str], move: re.Pattern[str], steps_from: Callable[[list[str], int], Iterator[_Step]]
) -> tuple[list[str], list[_Step]]:
    """Returns no steps if plain moves go on below something else, since then the game is not a plain one."""
    first = next((at for at, line in enumerate(lines) if move.fullmatch(line)), len(lines))
    steps = list(steps_from(lines, first))
    return lines, [] if not steps or any(map(move.match, lines[steps[-1].line + 1 :])) else steps


def _usi_steps(lines: list[str]) -> tuple[list[str], list[_Step]]:
    """Puts each move on a line of its own, which the ordinary reader takes just as well."""
    if not (lines and (found := _USI_LINE.fullmatch(lines[0]))):
        return lines, []
    moves = found[2].split()
    steps = [_Step(at, _usi_meanings(move)) for at, move in enumerate(moves, 1)]
    return [found[1], *moves[:-1], moves[-1] + found[3], *lines[1:]], steps


_FINDERS: dict[type[GameReader], Callable[[list[str]], tuple[list[str], list[_Step]]]] = {
    KifReader: lambda lines: _steps_in(lines, _KIF_MOVE, _kif_steps),
    CsaReader: lambda lines: _steps_in(lines, _CSA_MOVE, _csa_steps),
    SfenReader: _usi_steps,
}
_spellings: dict[int, str] = {}
"""KIF's text for each move that has been met. The key is rsshogi's number, negative for a move to the same square."""


def _comment_lines(step: _Step) -> list[str]:
    """Equals what `notes.py` makes of plain comments. Taking a move's time out of its notes tidies their spaces."""
    text = "\n".join(step.comments).strip()
    text = _SPACES.sub(" ", text) if step.seconds and "  " in text else text
    return [f"*{line}" for line in text.split("\n")] if text else []


def _play(board: Board, steps: list[_Step]) -> tuple[list[str], Written, list[int]]:
    """Plays as many steps as are legal. Returns their moves and their positions' hashes.

    All but the last of them are written.
    """
    moves, lines, hashes = list[str](), list[str](), [board.zobrist_hash()]
    side, totals, target, waiting = int(board.turn), [0, 0], "", None
    for step in steps:
        for move, usi, piece, mask in step.meanings:  # noqa: B007
            number = int(board.move32_from_move(move)) if board.is_legal_move(move) else 0
            if number and number >> _PIECE_SHIFT & mask == piece:
                break
        else:
            break
        if waiting:
            before, text = waiting
            totals[side ^ 1] += before.seconds
            lines.append(move_line(len(moves), text, before.seconds, totals[side ^ 1]))
            if before.comments:
                lines += _comment_lines(before)
        key = -number if usi[2:4] == target else number
        waiting = step, _spellings.get(key) or _spellings.setdefault(key, spelling.kif(board, usi, target))
        board.apply_move(move)
        moves.append(usi)
        hashes.append(board.zobrist_hash())
        side, target = side ^ 1, usi[2:4]
    return moves, Written(lines, (totals[0], totals[1])), hashes


def _position_before_last(start: Position, board: Board, moves: list[str], hashes: list[int]) -> Position:
    """It knows its parents only if the game ends in a repetition, since nothing else depends on them."""
    if hashes.count(hashes[-1]) >= REPETITIONS:
        return functools.reduce(lambda position, move: position.after(move), moves[:-1], start)
    board.pop()
    sfen = f"{board.to_sfen().rpartition(' ')[0]} {start.number + len(moves) - 1}"
    return ShogiPosition(start.rules, sfen, None, moves[-2])


def read_plain(reader: GameReader, lines: list[str]) -> PlainGame | None:
    """Takes a new reader. Returns `None` for a game that is not plain, or that has damage or prose around it."""
    lines, steps = _FINDERS[type(reader)](lines)
    if not 2 <= len(steps) <= _MOST_MOVES:
        return None
    reader.read_lines(lines[: steps[0].line])
    try:
        if not reader.awaits_first_move:
            return None
        start = reader.root.position
    except PotezaError:
        return None
    moves, written, hashes = _play(board := Board(start.fen()), steps)
    if len(moves) < max(2, len(steps) - 1):  # The last step may be the foul that ended the game.
        return None
    passed = reader.pass_over(_position_before_last(start, board, moves, hashes), len(moves) - 1)
    reading = reader.read(lines[steps[len(moves) - 1].line :])
    game, rest = reading.game, [*passed.descendants()]
    if not game or reading.damage or reading.skipped or len(game.root.children) + len(rest) != 2 or any(passed.notes):
        return None
    has_notes = any(written.seconds) or len(written.lines) >= len(moves) or any((*game.root.notes, *rest[0].notes))
    return PlainGame(game.tags, start, moves, KIF.write_with(game, written), has_notes)
