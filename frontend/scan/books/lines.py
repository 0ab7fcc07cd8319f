"""Follows a book's text from page to page, and finds the position in which each printed move is played.

A move's number allows only a few positions. Of those, the one wins from which most of the moves after it are legal,
and between equals the way in which the book is set decides: bold type, brackets, and new paragraphs.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from frontend.game.glyphs import split_glyphs
from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.required import required
from frontend.rules import rules_for
from frontend.scan.books.piece_letters import PieceLetters, is_only_a_square
from frontend.scan.books.printed import Printed, Transcript, Turn
from frontend.scan.books.records import Box, Figure, Kind, Spot, Token
from frontend.scan.diagram import EMPTY, Clue, Diagram

_LONGEST_RUN, _MOST_OPTIONS, _MOVES_TRIED, _MOST_LABELLED = 6, 8, 8, 12
_MOST_COMPARED, _MOST_DOUBTS = 200, 4
_FIRST_TURN = Turn(1, Side.FIRST)


def _turn_of(position: Position) -> Turn:
    return Turn(position.number, position.side)


def _squares_of(position: Position) -> str:
    """Returns the board as `Diagram.shown` has it when White is at the bottom."""
    return re.sub(r"\d", lambda run: EMPTY * int(run[0]), position.fen().split()[0]).replace("/", "")


def position_of(diagram: Diagram, number: int = 1) -> Position:
    """Raises a `PotezaError` if the diagram's position is impossible."""
    return rules_for("chess").read_position(f"{diagram.fen.rpartition(' ')[0]} {number}")


class Passage:
    """The moves that the book gives from one diagram, or from the start of one game."""

    def __init__(
        self, page: int, start: Position, name: str, spot: Spot | None = None, is_flipped: bool = False
    ) -> None:
        self.page, self.spot, self.is_flipped, self.game = page, spot, is_flipped, Game(start)
        self.key = f"{page} {name}"
        """It is the same whenever the book is read."""
        self.main = self.game.root
        """The main line has come this far."""
        self.is_bold = False
        """Whether the main line is printed in bold type."""
        self.nodes = defaultdict[Turn, list[Node]](list, {_turn_of(start): [self.main]})


class Line(NamedTuple):
    passage: Passage
    node: Node


class ReadMove(NamedTuple):
    box: Box
    line: Line | Message
    """The line that ends with the move, or the reason why it cannot be played."""


class ReadDiagram(NamedTuple):
    spot: Spot
    diagram: Diagram
    line: Line | Message
    """Where the diagram stands among the book's moves, or the reason why its position is impossible."""


def alone(spot: Spot, diagram: Diagram, number: int = 1) -> ReadDiagram:
    """Returns a diagram as the start of a passage of its own."""
    try:
        start = position_of(diagram, number)
    except PotezaError as error:
        return ReadDiagram(spot, diagram, error.message)
    passage = Passage(spot.page, start, start.key(), spot, diagram.is_flipped)
    return ReadDiagram(spot, diagram, Line(passage, passage.main))


class _Start(NamedTuple):
    """A way to read a diagram, and the number of the moves after it that are then legal."""

    run: int
    diagram: Diagram
    number: int


class LineReader:
    def __init__(self, figures: Mapping[int, Sequence[Figure]], tokens: Callable[[int], list[Token]]) -> None:
        """`figures` has an entry for each page that has been scanned, and `tokens` returns such a page's text."""
        self._figures, self._tokens = figures, tokens
        self.moves = defaultdict[int, list[ReadMove]](list)
        self.diagrams: dict[Spot, ReadDiagram] = {}
        self._letters, self._transcript = PieceLetters(), Transcript()
        self._items = self._transcript.items
        self._next, self._loaded = 0, 0
        self._passage: Passage | None = None
        self._current: Node | None = None
        self._outer: list[Node | None] = []
        """Where the lines stood when the brackets that are still open began."""
        self._last: Printed | None = None
        self._obstacle: Message | None = None
        """Why the last move, or the last diagram, has not led to a position."""

    def read(self, page: int) -> Iterator[None]:
        """Reads the page after the one that was read last, or any page at first. It yields after each move."""
        for number in range(max(page, self._loaded + 1), page + 2):
            if number in self._figures:
                tokens, self._loaded = self._tokens(number), number
                self._letters.note([token.text for token in tokens if token.kind is Kind.MOVE])
                self._transcript.add(number, tokens)
        while self._next < len(self._items) and (item := self._items[self._next]).page <= page:
            self._take(item, self._next)
            self._next += 1
            yield

    def diagrams_on(self, page: int) -> list[ReadDiagram]:
        """Returns a page's diagrams in reading order. One that the text has not come to stands alone."""
        own = {Spot(page, place): figure.diagram for place, figure in enumerate(self._figures[page])}
        return [self.diagrams.get(spot) or alone(spot, diagram) for spot, diagram in own.items()]

    def _take(self, item: Printed, index: int) -> None:
        match item.kind:
            case Kind.MOVE if line := self._place(item, index):
                self.moves[item.page].append(ReadMove(required(item.box), line))
                self._last = item
            case Kind.OPEN:
                self._outer.append(self._current)
            case Kind.CLOSE if self._outer:
                self._current, self._last = self._outer.pop(), None
            case Kind.DIAGRAM:
                self._meet(Spot(item.page, int(item.text)), index)
            case Kind.LABEL | Kind.NUMBER:
                self._turn_to(item, index)

    def _run(self, position: Position, index: int, most: int = _LONGEST_RUN) -> int:
        """Counts how many moves in a row are legal, beginning with the one at `index`."""
        try:
            readings = self._letters.readings(position, self._items[index].text)
        except PotezaError:
            return 0
        return 1 + max(self._run_after(position, move, index, most - 1) for move in readings)

    def _run_after(self, position: Position, move: str, index: int, most: int) -> int:
        turn, later = self._items[index].turn, self._items[index + 1 : index + 2]
        goes_on = most and later and later[0].kind is Kind.MOVE and later[0].is_joined
        if not goes_on or later[0].turn != (turn and turn.next):
            return 0
        return self._run(position.after(move), index + 1, most)

    def _place(self, move: Printed, index: int) -> Line | Message | None:
        """Returns `None` for what is no move of a line, such as the name of a square in a sentence."""
        last, passage, current = self._last, self._passage, self._current
        follows = move.is_joined and (last is None or move.turn == (last.turn and last.turn.next))
        if not move.is_numbered:
            if not (follows and (last or move.turn)) or (last and last.is_bold and not move.is_bold):
                return self._place_stray(move, index)
            if is_only_a_square(move.text) and not (current and self._run(current.position, index, 1)):
                is_black = move.turn and move.turn.side is Side.SECOND
                if not (is_black and move.text[1].isdigit()):
                    return None
            return self._play(current, move, index) if current else self._obstacle
        if follows and last and move.is_bold == last.is_bold and not move.starts_line:
            return self._play(current, move, index) if current else self._obstacle
        options = self._options(passage, move)[:_MOST_OPTIONS] if passage else []
        if follows and last and current is None and not (passage and passage.main in options):
            return self._obstacle
        runs = [self._run(node.position, index, _LONGEST_RUN if len(options) > 1 else 1) for node in options]
        if passage and passage.is_bold and move.is_bold and options[:1] == [passage.main] and passage.main.parent:
            runs = runs[:1]  # A misprint in the main line must not send it into a variation.
        if move.turn == _FIRST_TURN and self._begins_game(move, index, options):
            self._begin(Passage(move.page, rules_for("chess").start(), f"game at {move.box and move.box[:2]}"))
            return self._play(required(self._current), move, index)
        if passage and not any(runs) and (passed := self._pass_before(passage, move, index)):
            return self._play(passed, move, index)
        if options:
            return self._play(options[runs.index(max(runs))], move, index)
        self._current = None
        if passage or not self._obstacle:
            self._obstacle = Message("No diagram or earlier move leads up to this move.")
        return self._obstacle

    def _pass_before(self, passage: Passage, move: Printed, index: int) -> Node | None:
        """A threat is a move in a sentence by the side that has just moved. Returns the pass that makes it legal."""
        if move.is_joined or self._is_set_as_main(passage, move):
            return None
        for node in self._options(passage, move._replace(turn=required(move.turn).previous)):
            known = node.child(NULL_MOVE)
            position = node.position.after_null_move() if known or node in (self._current, passage.main) else None
            if position and self._run(position, index, 1):
                if known is None:
                    node.children += (known := Node(position, node),)
                return known
        return None

    def _place_stray(self, move: Printed, index: int) -> Line | Message | None:
        """Such a move counts only if it fills a gap in a line, goes on with a bold main line, or begins a solution."""
        if (passage := self._passage) and (current := self._current) and self._fills_gap(passage, current, index):
            return self._play(current, move, index)
        if passage is None or self._outer:
            return None
        goes_on = passage.is_bold and move.is_bold and passage.main.position.side is Side.SECOND
        begins = not passage.game.root.children and not is_only_a_square(move.text)
        needed = 1 if goes_on else 2
        if (goes_on or begins) and self._run(passage.main.position, index, needed) == needed:
            return self._play(passage.main, move, index)
        return None

    def _fills_gap(self, passage: Passage, node: Node, index: int) -> bool:
        """In "13.Bxf6, when gxf6 fails to 14.Bxd7+", the last move shows that the one without a number is played."""
        move, *later = self._items[index : index + 2]
        if is_only_a_square(move.text) or not (later and later[0].is_numbered):
            return False
        if later[0].turn != _turn_of(node.position).next or self._is_set_as_main(passage, later[0]):
            return False
        try:
            readings = self._letters.readings(node.position, move.text)
        except PotezaError:
            return False
        return any(self._run(node.position.after(one), index + 1, 1) for one in readings)

    def _begins_game(self, move: Printed, index: int, options: list[Node]) -> bool:
        if not (run := self._run(rules_for("chess").start(), index)):
            return False
        if options and options[0].position.is_usual_start() and options[0].children:
            passage = required(self._passage)
            return not self._outer and (move.is_bold if passage.is_bold else move.starts_line or run >= 4)
        return all(run > self._run(node.position, index) for node in options)

    def _options(self, passage: Passage, move: Printed) -> list[Node]:
        """Returns the positions that have the move's number, with the likeliest first."""
        fitting = passage.nodes.get(required(move.turn), [])[::-1]
        current = self._current or next(filter(None, reversed(self._outer)), passage.main)
        above = [node for node in (current.parent and current.parent.path()) or () if node in fitting]
        ends = [node for node in fitting if not node.children and node is not passage.main]
        if self._is_set_as_main(passage, move):
            order = [passage.main, current, *ends, *above]
        elif move.starts_line and not self._outer and current is not passage.main:
            order = [current, *ends, *above]
        else:
            order = [current, *above, *ends]
        return [node for node in dict.fromkeys([*order, *fitting]) if node in fitting]

    def _is_set_as_main(self, passage: Passage, move: Printed) -> bool:
        return move.is_bold if passage.is_bold else move.starts_paragraph and not self._outer

    def _play(self, parent: Node, move: Printed, index: int) -> Line | Message:
        passage, position = required(self._passage), parent.position
        try:
            readings = self._letters.readings(position, move.text)
            if len(readings) > 1:
                runs = {one: self._run_after(position, one, index, _LONGEST_RUN) for one in readings}
                readings = {one: piece for one, piece in readings.items() if runs[one] == max(runs.values())}
            if len(readings) > 1:
                choices = ", ".join(sorted(position.after(one).notation for one in readings))
                raise PotezaError(
                    "{move} is ambiguous: it could be {choices}.", move=excerpt(move.text), choices=choices
                )
        except PotezaError as error:
            self._current = None
            self._obstacle = Message("An earlier move of this line cannot be played. {problem}", problem=error.message)
            return error.message
        ((played, piece),) = readings.items()
        self._letters.learn(move.text, piece)
        if (node := parent.child(played)) is None:
            node = Node(position.after(played), parent)
            node.notes = node.notes._replace(glyphs=tuple(split_glyphs(move.text)[1]))
            parent.children = tuple(sorted((*parent.children, node), key=lambda one: one.position.move == NULL_MOVE))
            passage.nodes[_turn_of(node.position)].append(node)
        if parent is passage.main and self._goes_on_with_main(passage, move):
            parent.children = (node, *(other for other in parent.children if other is not node))
            passage.main, passage.is_bold = node, move.is_bold
            self._outer.clear()  # A bracket may have been left open.
        self._current = node
        return Line(passage, node)

    def _goes_on_with_main(self, passage: Passage, move: Printed) -> bool:
        if move.is_bold or passage.is_bold:
            return move.is_bold
        is_next = move.is_joined and self._current is passage.main
        return not self._outer and (is_next or move.starts_paragraph or passage.main.parent is None)

    def _begin(self, passage: Passage | None, obstacle: Message | None = None) -> None:
        self._passage, self._current, self._obstacle = passage, passage.main if passage else None, obstacle
        self._outer, self._last = [], None

    def _meet(self, spot: Spot, index: int) -> None:
        diagram, passage = self._figures[spot.page][spot.place].diagram, self._passage
        if passage and (found := self._in_passage(spot, diagram, passage)):
            self.diagrams[spot] = found
            return
        start = self._start_of(diagram, index)
        self.diagrams[spot] = found = alone(spot, start.diagram, start.number)
        # A diagram may stand a few moves too early, or have been misread, while the game in the text is sound.
        following = next(self._numbered_after(index), None)
        if passage and passage.main.parent and following and self._items[following].turn:
            fitting = (one for one in (passage.main, self._current) if one)
            ends = [one.position for one in fitting if _turn_of(one.position) == self._items[following].turn]
            is_corrected = diagram.side_clue is Clue.USER and start.run
            if any(self._run(end, following) >= max(1, start.run) for end in ends) and not is_corrected:
                return
        self._begin_at(found)

    def _begin_at(self, found: ReadDiagram) -> None:
        if isinstance(found.line, Line):
            self._begin(found.line.passage)
        else:
            self._begin(None, Message("Correct the diagram before this move. {problem}", problem=found.line))

    def _turn_to(self, label: Printed, index: int) -> None:
        """Goes back to the diagram that a solution names. Of several with its number, the moves tell which it is."""
        pages = sorted((page for page in self._figures if page <= label.page), reverse=True)
        named = (
            (Spot(page, place), figure.diagram)
            for page in pages
            for place, figure in enumerate(self._figures[page])
            if figure.label == label.text
        )
        starts = {spot: self._start_of(diagram, index) for spot, diagram in islice(named, _MOST_LABELLED)}
        spot = max(starts, key=lambda one: starts[one].run, default=None)
        known = self.diagrams.get(spot) if spot else None
        is_here = known and isinstance(known.line, Line) and known.line.passage is self._passage
        if spot is None or (spot.page == label.page and (is_here or not known or not starts[spot].run)):
            return  # It is the diagram's own caption.
        if label.kind is Kind.NUMBER and not self._is_solution(index, starts[spot]):
            return
        found = alone(spot, starts[spot].diagram, starts[spot].number)
        if not (known and isinstance(known.line, Line) and known.line.passage.game.root.children):
            self.diagrams[spot] = found
        self._begin_at(found)

    def _is_solution(self, index: int, start: _Start) -> bool:
        """A bare number names a diagram only if the moves after it fit that diagram better than the text before it."""
        later, passage = next(self._numbered_after(index), None), self._passage
        if later is None or not (run := self._run_in(start.diagram, later)):
            return False
        options = self._options(passage, self._items[later])[:_MOST_OPTIONS] if passage else []
        rival = max((self._run(node.position, later) for node in options), default=0)
        return run >= rival if start.number == 1 else run > max(rival, 1)

    def _in_passage(self, spot: Spot, diagram: Diagram, passage: Passage) -> ReadDiagram | None:
        """Finds the diagram among the positions that the moves have reached, which also settles its doubts."""
        recent = sorted((node for nodes in passage.nodes.values() for node in nodes), key=lambda node: -node.ply)
        for node in dict.fromkeys(filter(None, [passage.main, self._current, *recent[:_MOST_COMPARED]])):
            if node.parent is None or (diagram.side_clue >= Clue.CAPTION and node.position.side is not diagram.side):
                continue
            squares, is_latest = _squares_of(node.position), node in (passage.main, self._current)
            for is_flipped in (diagram.is_flipped, not diagram.is_flipped):
                shown = squares[::-1] if is_flipped else squares
                unsure = diagram.doubts[:_MOST_DOUBTS] if is_latest else ()
                if any(shown[place] != diagram.shown[place] and place not in unsure for place in range(64)):
                    continue
                turned = replace(diagram, shown=shown, doubts=()).with_orientation(is_flipped, Clue.CAPTION)
                if turned.is_flipped == is_flipped:
                    return ReadDiagram(spot, turned.with_side(node.position.side, Clue.CAPTION), Line(passage, node))
        return None

    def _numbered_after(self, index: int) -> Iterator[int]:
        """Yields where the lines begin that can be about the diagram at `index`."""
        page, last = self._items[index].page, None
        own = self._label_of(self._items[index])
        for later in range(index + 1, len(self._items)):
            item = self._items[later]
            if item.kind is Kind.DIAGRAM or (item.kind is Kind.LABEL and item.text != own) or item.page > page + 1:
                return
            if item.kind is Kind.NUMBER and own and item.text != own and self._is_label(item.text):
                return
            if item.kind is Kind.MOVE:
                if item.is_numbered and not (item.is_joined and last and last.turn and last.turn.next == item.turn):
                    yield later
                last = item

    def _label_of(self, item: Printed) -> str:
        return self._figures[item.page][int(item.text)].label if item.kind is Kind.DIAGRAM else item.text

    def _is_label(self, number: str) -> bool:
        return any(figure.label == number for figures in self._figures.values() for figure in figures)

    def _without_threats(self, starts: list[int]) -> list[int]:
        """Leaves out the lines that are a move ahead of the bold main line after them, and so are about its threats."""
        main = next((start for start in starts if self._items[start].is_bold), None)
        if main is None or self._items[starts[0]].turn != required(self._items[main].turn).next:
            return starts
        is_new_game = self._items[main].turn == _FIRST_TURN and self._run(rules_for("chess").start(), main) > 1
        return starts if is_new_game else starts[starts.index(main) :]

    def _start_of(self, diagram: Diagram, index: int) -> _Start:
        """Finds the side to move, the move number and the orientation with which the moves that follow are legal."""
        best, fallback = _Start(0, diagram, 1), None
        turned = diagram.with_orientation(not diagram.is_flipped, Clue.MARK)
        for later in self._without_threats(list(islice(self._numbered_after(index), _MOVES_TRIED))):
            move = self._items[later]
            number, side = required(move.turn)
            of_new_game = self._run(rules_for("chess").start(), later) if move.turn == _FIRST_TURN else 0
            for way in dict.fromkeys((diagram, turned)):
                run = self._run_in(way, later)
                # One legal move may be chance, so it overrules nothing that the picture has told.
                is_bold_claim = way is not diagram or (side is not diagram.side and diagram.side_clue >= Clue.MARK)
                if run > max(best.run, is_bold_claim) and run >= of_new_game:
                    best = _Start(run, way.with_side(side, Clue.CAPTION), number)
            if best.run > 1 or (best.run and move.is_bold) or of_new_game > 1:
                break
            guess = diagram.with_side(side, Clue.LAST_MOVE) if later == index + 1 else diagram
            fallback = fallback or (_Start(0, guess, number) if guess.side is side else None)
        return best if best.run else self._start_after_move(diagram, index) or fallback or best

    def _run_in(self, diagram: Diagram, index: int) -> int:
        number, side = required(self._items[index].turn)
        told = diagram.with_side(side, Clue.CAPTION)
        if told.side is not side or (diagram.side is not side and diagram.side_clue >= Clue.CAPTION):
            return 0
        try:
            return self._run(position_of(told, number), index)
        except PotezaError:
            return 0

    def _start_after_move(self, diagram: Diagram, index: int) -> _Start | None:
        """The move just before a diagram has led to it, if its piece stands where it went."""
        move = next((one for one in reversed(self._items[max(0, index - 3) : index]) if one.kind is Kind.MOVE), None)
        if not (move and move.turn and self._items[index].is_joined):
            return None
        for file, rank in re.findall("([a-h])([1-8])", move.text)[-1:]:
            place = 8 * (8 - int(rank)) + "abcdefgh".index(file)
            there = diagram.shown[63 - place if diagram.is_flipped else place]
            is_own = there != EMPTY and there.islower() == bool(move.turn.side)
            if is_own and self._letters.piece_of(move.text) in (None, there.upper()):
                return _Start(0, diagram.with_side(move.turn.next.side, Clue.MARK), move.turn.next.number)
        return None
