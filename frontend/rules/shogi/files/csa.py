"""CSA, the format of computer shogi: reading and writing."""

import re
import unicodedata
from collections.abc import Iterator

from frontend.game.files import RecordFormat
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.shogi import sfen, spelling
from frontend.rules.shogi.files.endings import (
    END_MARKERS,
    INTERRUPTED,
    end_marker_for,
    final_outcome,
    perpetual_check,
    result_tags,
)
from frontend.rules.shogi.files.game_reader import (
    SPECIAL_TAGS,
    GameReader,
    PositionSetup,
    date_tags,
    date_text,
    within_limits,
)
from frontend.rules.shogi.files.notes import comment_lines, ending_seconds, kept_line, kept_lines, one_line, seconds_of
from frontend.rules.shogi.pieces import (
    CSA_NAMES,
    FROM_CSA,
    HAND_ORDER,
    code,
    hand_place,
    kind_of,
    owner,
    square_name,
    square_of,
)
from frontend.rules.shogi.position import shogi_position

_TAGS = {"EVENT": "Event", "SITE": "Site", "OPENING": "Opening"}
_STANDARD_KEY = re.compile(r"[A-Z][A-Z_]+[+-]?")
_OTHER_TAG = re.compile(r"'tag ([^:]+):(.*)")
# Some programs add the final board as comment lines, which are saved again but not shown.
_FINAL_BOARD = re.compile(r"'P[1-9](?:[-+][A-Z]{2}|[ *])+|'P[-+](?:00[A-Z]{2})*|'[-+]")
# The Floodgate server ends a game with this line. For some endings, nothing else gives the result.
_SUMMARY = re.compile(r"'summary:([^:]*):.* (win|lose|draw):.* (?:win|lose|draw)")
_WINNERS = {"win": Side.FIRST, "lose": Side.SECOND}
_REASONS = {
    "toryo": Ending.RESIGNATION,
    "time up": Ending.TIME,
    "kachi": Ending.DECLARATION,
    "sennichite": Ending.REPETITION,
    "oute_sennichite": Ending.PERPETUAL_CHECK,
    "max_moves": Ending.LENGTH,
} | dict.fromkeys(("illegal move", "illegal kachi", "uchifuzume", "oute_kaihimore"), Ending.FOUL)
_END_MARKERS = {end_marker.csa: end_marker for end_marker in END_MARKERS if end_marker.csa}
_END_LINE = re.compile(rf"(?m)^%(?:[+-]ILLEGAL_ACTION|{'|'.join(_END_MARKERS)})\s*$")
_FIRST_LINES = "'CSA encoding=UTF-8", "V2.2"
_PLACED = re.compile(r"(00|[1-9]{2})([A-Z]{2})")
_CELL = re.compile(r"\*|([+-])([A-Z]{2})")
_SIGNS = str.maketrans("−–—", "---", " \t")


class CsaReader(GameReader):
    def __init__(self) -> None:
        super().__init__()
        self._setup = PositionSetup()
        self._rows: set[int] = set()
        self._is_placed = self._is_broken = self._is_over = False
        self._node: Node | None = None
        self._unread = 0

    def start(self) -> str:
        if self._is_broken or len(self._rows) not in (0, 9):
            raise PotezaError("the board's diagram is damaged.")
        if not self._is_placed:
            self._setup.pieces = sfen.starting_pieces()
        return self._setup.sfen()

    def read_line(self, text: str) -> None:
        if found := _OTHER_TAG.fullmatch(text):
            self.tags[found[1]] = found[2]
        elif found := _SUMMARY.fullmatch(text):
            self._read_summary(found[1], found[2])
            self.kept[self._node].append(kept_line("csa", text))
        elif _FINAL_BOARD.fullmatch(text):
            self.kept[self._node].append(kept_line("csa", text))
        elif text[0] in "'’‘" and not text.startswith("'$END_TIME:"):
            if not text.startswith("'CSA encoding"):
                self.comments[self._node].append(text[2:] if text[1:2] == "*" and text[1:4] != "** " else text[1:])
        elif text[:2] in ("N+", "N-"):
            self.tags |= {("Sente", "Gote")[text[1] == "-"]: text[2:].strip()} if text[2:] else {}
        elif found := re.fullmatch(r"'?\$([^:]+):(.*)", text):
            name, value = found[1].strip(), found[2].strip()
            self.tags |= date_tags(value) if name == "START_TIME" else {_TAGS.get(name, name): value}
        else:
            statements, _, comment = unicodedata.normalize("NFKC", text).partition("'")
            for statement in filter(None, re.split("[,;]", statements.translate(_SIGNS).upper())):
                if not self._read_statement(statement):
                    if self.is_game and not self._is_over:
                        raise self.not_understood(text)
                    self.skipped.append(text)
                    return
            self.comments[self._node] += [comment.lstrip("*")] * bool(comment)

    def pass_over(self, position: Position, moves: int) -> Node:
        self._node = super().pass_over(position, moves)
        return self._node

    def _read_statement(self, text: str) -> bool:
        if re.fullmatch(r"V\d(\.\d)?|/", text):
            return True
        if re.fullmatch(r"[+-]\d.{3,7}", text) and not self._is_over:
            self._read_move(text)
        elif found := re.fullmatch(r"T(\d{1,7}(\.\d+)?)", text):
            if self._is_over:
                self.ending_seconds = self.ending_seconds or float(found[1])
            elif self._node and not self._unread:
                self.seconds[self._node] = float(found[1])
        elif text[0] == "%" and self.is_game:
            self._finish(text[1:])
        elif text in ("+", "-") and not self.has_begun:
            self._setup.side = Side(text == "-")
        elif re.match(r"P(I(\d|$)|[1-9+-])", text) and not self.has_begun:
            self.is_game = True
            if not self._place(text[1], text[2:]):
                self._is_broken = True
                raise self.not_understood(text)
        else:
            return False
        return True

    def _place(self, where: str, text: str) -> bool:
        setup = self._setup
        if where.isdigit():
            cells, self._is_placed = _CELL.findall(text), True
            self._rows.add(int(where))
            for column, (sign, name) in enumerate(cells):
                setup.pieces |= (
                    {(column, 9 - int(where)): code(sign == "-", FROM_CSA[name])} if name in FROM_CSA else {}
                )
            return len(cells) == 9 and not _CELL.sub("", text) and all(name in ("", *FROM_CSA) for _, name in cells)
        if where == "I":
            setup.pieces, self._is_placed = sfen.starting_pieces(), True
        for place, name in _PLACED.findall(text):
            if (place, name) == ("00", "AL") and where != "I":
                setup.holder_of_other_pieces = Side(where == "-")
            elif name not in FROM_CSA or (place == "00" and (where == "I" or FROM_CSA[name] not in HAND_ORDER)):
                return False
            elif place == "00":
                setup.hands[hand_place(where == "-", FROM_CSA[name])] += 1
            elif where == "I":
                setup.pieces.pop(square_of(square_name(*place)), None)
            else:
                setup.pieces[square_of(square_name(*place))] = code(where == "-", FROM_CSA[name])
                self._is_placed = True
        return not _PLACED.sub("", text)

    def _read_move(self, text: str) -> None:
        self.is_game, node = True, self._node or self.root
        try:
            if not self._unread:
                if Side(text[0] == "-") is not node.position.side:
                    raise PotezaError("{move} is by the side that is not to move.", move=excerpt(text))
                self._node = self.add(node, node.position.read_move(text))
                return
        except PotezaError as error:
            self.illegal_move = self.line, text, error.message
        self._unread += 1

    def _finish(self, name: str) -> None:
        node, self._is_over = self._node or self.root, True
        if name[1:] == "ILLEGAL_ACTION":
            self.conclude(perpetual_check(node.position) or Outcome(Side(name[0] == "+"), Ending.FOUL), f"%{name}")
        elif name not in _END_MARKERS:
            raise self.not_understood(f"%{name}")
        else:
            end_marker = _END_MARKERS[name]
            self.comments[node] += [end_marker.kif or f"%{name}"] * end_marker.is_kept_as_comment
            self.conclude(end_marker.outcome_after(node.position, self._unread), f"%{name}")
        self._check_for_a_foul()

    def _read_summary(self, reason: str, sentes_result: str) -> None:
        winner = _WINNERS.get(sentes_result)
        if self.outcome is None or self.outcome.winner is not winner:
            self.outcome = Outcome(winner, _REASONS.get(reason, Ending.UNSTATED))
        self._check_for_a_foul()

    def _check_for_a_foul(self) -> None:
        if self.illegal_move and self._unread == 1 and self.outcome and self.outcome.ending is Ending.FOUL:
            node = self._node or self.root
            self.accept_foul(node, len(self.comments[node]))


class Csa(RecordFormat):
    name = "csa"
    suffixes = (".csa",)
    separator = "/\n"
    marker = b"'CSA encoding"
    line_ends_after_game = 1

    def head(self, event: str) -> bytes:
        return "\n".join([*_FIRST_LINES, f"$EVENT:{event}"]).encode()

    def finished_tags(self, record: bytes) -> dict[str, str]:
        text = record.decode(errors="replace")
        game = CsaReader().read(text.split("\n")).game if _END_LINE.search(text) else None
        return game.tags if game else {}

    def looks_complete(self, record: bytes) -> bool:
        return _END_LINE.search(record.decode(errors="replace")) is not None

    def omission(self, game: Game) -> Message | None:
        has_variations = any(len(node.siblings) > 1 for node in game.root.continuation())
        return Message("CSA has no room for variations, so they are left out.") if has_variations else None

    def lines(self, game: Game) -> Iterator[str]:
        return within_limits(game, self._lines(game))

    def _lines(self, game: Game) -> Iterator[str]:
        end_marker = end_marker_for(game)
        end_marker = end_marker if end_marker.csa else INTERRUPTED
        # The event comes first, because it tells a match which games are its own.
        event = one_line(game.tags.get("Event", ""))
        lines = [*_FIRST_LINES, *[f"$EVENT:{event}"] * bool(event)]
        lines += [
            f"N{sign}{one_line(game.tags.get(tag, ''))}" for sign, tag in zip("+-", game.rules.side_names, strict=True)
        ]
        names = {tag: name for name, tag in _TAGS.items()}
        for tag, value in ({"START_TIME": date_text(game.tags)} | game.tags).items():
            if value and tag not in (*SPECIAL_TAGS, "Event"):
                name = one_line(names.get(tag, tag)).replace(":", "_")
                lines.append(("$" if _STANDARD_KEY.fullmatch(name) else "'tag ") + f"{name}:{one_line(value)}")
        lines += [f"'tag {name}:{value}" for name, value in result_tags(game, end_marker).items()]
        yield from (*lines, *_position_lines(game.root.position), *_comments(game.root))
        for node in game.root.continuation():
            move = spelling.csa(shogi_position(node.position.parent).board(), node.position.move)
            yield from (move, f"T{seconds_of(node)}", *_comments(node))
        end, outcome = game.root.end(), final_outcome(game)
        # %ILLEGAL_MOVE blames the side to move for its next move. For any other foul the loser has to be named.
        is_other_foul = end_marker.csa == "OUTE_SENNICHITE" or (outcome and outcome.ending is Ending.PERPETUAL_CHECK)
        if outcome and outcome.winner is not None and is_other_foul:
            yield f"%{'+-'[outcome.winner.other]}ILLEGAL_ACTION"
        else:
            yield f"%{end_marker.csa}"
        yield from [f"T{ending_seconds(end)}"] if ending_seconds(end) else []
        yield from _kept_lines(end, outcome)


def _comments(node: Node) -> Iterator[str]:
    """Yields a move's comment lines. One that starts with `'**` holds an engine's score and line."""
    yield from (f"'{line}" if line.startswith("** ") else f"'*{line}" for line in comment_lines(node, "csa"))
    yield from _kept_lines(node, None) if node.children else ()


def _kept_lines(node: Node, outcome: Outcome | None) -> Iterator[str]:
    """A summary that the game's `outcome` no longer agrees with becomes a comment, or it would overrule the result."""
    for line in kept_lines(node, "csa"):
        summary = _SUMMARY.fullmatch(line)
        is_true = summary and outcome and outcome.winner is _WINNERS.get(summary[2])
        yield line if is_true or _FINAL_BOARD.fullmatch(line) else "'*" + line.removeprefix("'")


def _position_lines(position: Position) -> list[str]:
    if position.fen() == sfen.START:
        return ["PI", "+"]
    pieces, hands = position.pieces(), position.hands()

    def cell(piece: str | None) -> str:
        return "+-"[owner(piece)] + CSA_NAMES[kind_of(piece)] if piece else " * "

    lines = [f"P{rank}" + "".join(cell(pieces.get((column, 9 - rank))) for column in range(9)) for rank in range(1, 10)]
    for side in Side:
        held = "".join(f"00{CSA_NAMES[kind]}" * hands.get(hand_place(side, kind), 0) for kind in HAND_ORDER)
        lines += [f"P{'+-'[side]}{held}"] * bool(held)
    return [*lines, "+-"[position.side]]


CSA = Csa()
