"""Putting a game's decoded moves and its notes together: as a tree, or as PGN text."""

from collections.abc import Iterator, Mapping

from frontend.game.glyphs import sign_of
from frontend.game.notes import NO_NOTES, Notes
from frontend.game.tree import Node
from frontend.message import Message
from frontend.rules.chess.databases.chessbase.annotations import WHOLE_GAME
from frontend.rules.chess.databases.chessbase.moves import PASS, Moves
from frontend.rules.chess.position import ChessPosition
from frontend.rules.limits import MAX_MOVES, MAX_NESTING, too_many_moves


def grow(root: Node, moves: Moves, notes: Mapping[int, Notes]) -> list[Message]:
    """Adds the moves to a tree, and returns what is wrong with them. Nothing after an illegal move can be trusted."""
    root.notes = Notes(_opening_comments(notes))
    problems: list[Message] = []
    nodes: dict[int, tuple[Node, int]] = {WHOLE_GAME: (root, 0)}
    for place, word in enumerate(moves.words):
        if not (found := nodes.get(moves.parents.get(place, place - 1))):
            continue
        parent, nesting = found[0], found[1] + bool(found[0].children)
        if place == MAX_MOVES or nesting > MAX_NESTING:
            return [*problems, too_many_moves()]
        position = parent.position
        assert isinstance(position, ChessPosition)
        try:
            after = (
                position.after_null_move() if word == PASS else position.after_parsed(position.board.parse_san(word))
            )
        except ValueError:
            after = None
        if after is None:
            problem = Message("{move} is not legal in this position.", move=word)
            number = f"{position.number}{'...' if position.side else '.'}"
            problems.append(Message("move {number} {problem}", number=number, problem=problem))
            if word == PASS:  # Passing while in check is no sign of damage, so it costs only its own line.
                continue
            return problems
        nodes[place] = node, _ = Node(after, parent, notes.get(place, NO_NOTES)), nesting
        parent.children += (node,)
    return [*problems, moves.problem] if moves.problem else problems


def movetext(moves: Moves, notes: Mapping[int, Notes]) -> str:
    """Returns the moves of a game from the usual position. Those of a game without notes need no numbers."""
    return " ".join(_annotated(moves, notes) if notes or moves.parents else moves.words)


def _opening_comments(notes: Mapping[int, Notes]) -> tuple[str, ...]:
    """PGN has no place for a symbol before the first move, so it becomes a comment."""
    own = notes.get(WHOLE_GAME, NO_NOTES)
    return *own.comments, *map(sign_of, own.glyphs)


def _braced(comments: tuple[str, ...]) -> Iterator[str]:
    return ("{" + comment.replace("\n", "\n\n ") + "}" for comment in comments)


def _annotated(moves: Moves, notes: Mapping[int, Notes]) -> Iterator[str]:
    children: dict[int, list[int]] = {}
    for place in range(len(moves.words)):
        children.setdefault(moves.parents.get(place, place - 1), []).append(place)
    yield from _braced(_opening_comments(notes))
    # An item is a bracket, or a move with its alternatives and the number of moves before it.
    waiting: list[str | tuple[list[int], int]] = [(children[WHOLE_GAME], 0)] if children else []
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
            continue
        (place, *alternatives), ply = item
        comments, glyphs, lead = notes.get(place, NO_NOTES)
        yield from _braced(lead)
        yield f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {moves.words[place]}"
        yield from (f"${glyph}" for glyph in glyphs)
        yield from _braced(comments)
        if place in children:
            waiting.append((children[place], ply + 1))
        for alternative in reversed(alternatives):
            waiting += [")", ([alternative], ply), "("]
