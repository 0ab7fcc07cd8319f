"""A book's diagrams as games, each with the moves that the book gives from it."""

from collections.abc import Iterable, Iterator

from frontend.config.i18n import tr
from frontend.game.notes import Notes
from frontend.game.tree import Game, Node
from frontend.message import excerpt
from frontend.scan.books.lines import Line, ReadDiagram
from frontend.scan.diagram import Clue


def tags_for(title: str, page: int) -> dict[str, str]:
    return {"Event": excerpt(title, 200), "Site": tr("Page {page}", page=page), "Page": str(page)}


def games_of(title: str, diagrams: Iterable[ReadDiagram]) -> Iterator[Game]:
    """A diagram whose position is impossible is left out. What is not sure of another is said in a comment."""
    for spot, diagram, line in diagrams:
        if not isinstance(line, Line):
            continue
        position = line.node.position
        game = Game(position.rules.read_position(position.fen()), tags_for(title, spot.page))
        game.tags["Round"] = str(spot.place + 1)
        doubts = [tr("Doubtful squares: {squares}.", squares=", ".join(diagram.doubtful))] if diagram.doubts else []
        doubts += [tr("The book does not say who moves.")] if diagram.side_clue is Clue.NONE else []
        game.root.notes = Notes((" ".join(doubts),) if doubts else ())
        waiting = [(line.node, game.root)]
        while waiting:
            old, new = waiting.pop()
            new.children = tuple(Node(new.position.after(one.position.move), new, one.notes) for one in old.children)
            waiting += zip(old.children, new.children, strict=True)
        yield game
