"""A repertoire, a file or a chapter as one tree of lines, in which each position stands once."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.training.cards import Kind, card_key
from frontend.training.deck import Deck
from frontend.training.graph import Chapter, Edge, Graph, Vertex, chapters
from frontend.training.repertoires import Repertoire, repertoires
from frontend.training.schedule import day_of


class Part(NamedTuple):
    """All files of one side and one family of games, or one of those files, or one of its chapters."""

    side: Side
    game: str
    repertoire: Repertoire | None = None
    chapter: Chapter | None = None


def parts(deck: Deck) -> list[Part]:
    """Each side is followed by its files, and each file by its chapters. A single one is not listed again."""
    listed, found, by_file = repertoires(deck), list[Part](), dict[int, list[Chapter]]()
    for chapter in chapters(deck):
        by_file.setdefault(chapter.repertoire, []).append(chapter)
    for side, game in dict.fromkeys((one.side, one.game) for one in listed):
        files = [one for one in listed if (one.side, one.game) == (side, game)]
        found += [Part(side, game)] * (len(files) > 1)
        for file in files:
            own = by_file.get(file.id, [])
            found += [Part(side, game, file), *(Part(side, game, file, one) for one in own if len(own) > 1)]
    return found


class Way:
    """A move of the repertoire, with the moves that have led to it."""

    __slots__ = ("_position", "before", "edge", "vertex")

    def __init__(self, before: "Way | None", vertex: Vertex, edge: Edge) -> None:
        self.before, self.vertex, self.edge = before, vertex, edge
        self._position: Position | None = None

    def path(self) -> list["Way"]:
        ways = [self]
        while before := ways[-1].before:
            ways.append(before)
        return ways[::-1]

    @property
    def position(self) -> Position:
        """Returns the position after the move."""
        position = self._position
        if position is None:
            path = self.path()
            position = path[0].vertex.position
            for way in path:
                position = way._position = way._position or position.after(way.edge.move)
        return position


def line_to(position: Position) -> list[Position]:
    """Returns the positions from the start to this one."""
    line = [position]
    while before := line[-1].parent:
        line.append(before)
    return line[::-1]


class Branch:
    """Moves up to where lines part, meet or end, and all that follows them. The root has no moves of its own."""

    def __init__(self, parent: "Branch | None", ways: list[Way]) -> None:
        self.parent = parent
        self.ways = ways
        self.children: list[Branch] = []
        self.joins: Branch | None = None
        """The branch that ends in the same position as this one, and has the moves that follow it."""
        self.joined_by: list[Branch] = []
        self.cards = self.known = 0
        """How many positions it asks, with all that follows, and how many of them are learnt and not due."""

    @property
    def name(self) -> tuple[str, str]:
        """Returns what identifies the branch when the tree is built again."""
        return (self.ways[0].vertex.key, self.ways[0].edge.move) if self.ways else ("", "")

    @property
    def twin(self) -> "Branch | None":
        """Returns another branch that ends in the same position."""
        return self.joins or next(iter(self.joined_by), None)


class Tree:
    def __init__(self, deck: Deck, part: Part) -> None:
        """The tree is empty until `build` has run."""
        self.deck, self.part = deck, part
        self.root = Branch(None, [])
        self.branches: list[Branch] = []
        """Each comes before its children."""
        self.vertices: dict[str, Vertex] = {}
        self.starts: list[Vertex] = []
        self._files = {
            one.id: one
            for one in repertoires(deck)
            if (one.side, one.game) == (part.side, part.game) and part.repertoire in (None, one)
        }
        self._chapters = {
            place: one
            for place, one in enumerate(chapters(deck))
            if one.repertoire in self._files and part.chapter in (None, one)
        }
        self._first_ways: dict[str, Edge | None] = {}
        self._arrivals = Counter[str]()

    @staticmethod
    def version(deck: Deck) -> object:
        """Returns a value that changes whenever a tree would be built differently."""
        built = [deck.fact(name) for name in ("repertoires", "library games", "built with replies")]
        return built, deck.one("SELECT max(id) FROM answers"), day_of(deck.now())

    def edges(self, vertex: Vertex) -> list[Edge]:
        """Returns the moves that this part has in a position."""
        return [edge for edge in vertex.trained if any(one in self._chapters for one in edge.chapters)]

    def file_of(self, edge: Edge | None) -> Repertoire:
        """Returns the first of the part's files that has a move, or else the first of them all."""
        owners = (self._chapters[one].repertoire for one in (edge.chapters if edge else ()) if one in self._chapters)
        return self._files[next(owners, next(iter(self._files)))]

    def figures(self, branch: Branch) -> Vertex:
        """Returns the position that stands for a branch, which is the one after the user's first move in it."""
        way = next((one for one in branch.ways if one.vertex.is_own), branch.ways[-1])
        return self.vertices[way.edge.target]

    @property
    def lines(self) -> int:
        return sum(not one.children for one in self.branches)

    @property
    def transpositions(self) -> list[Branch]:
        return [one for one in self.branches if one.joins]

    def build(self) -> Iterator[None]:
        """Reads the positions and divides them into branches, in steps that are short enough for the window."""
        yield from self._read()
        ends = dict.fromkeys((one.key for one in self.starts), self.root)
        waiting = [(self.root, Way(None, one, edge)) for one in self.starts for edge in self._going_on(one)][::-1]
        while waiting:
            parent, way = waiting.pop()
            self.branches.append(branch := Branch(parent, [way]))
            parent.children.append(branch)
            while self._first_ways[key := way.edge.target] is way.edge:
                following = [Way(way, self.vertices[key], edge) for edge in self._going_on(self.vertices[key])]
                if len(following) != 1 or self._arrivals[key] > 1:
                    ends[key] = branch
                    waiting += ((branch, one) for one in reversed(following))
                    break
                branch.ways.append(way := following[0])
            yield
        for branch in self.branches:
            if (other := ends[branch.ways[-1].edge.target]) is not branch:
                branch.joins = other
                other.joined_by.append(branch)
        yield from self._count()

    def _going_on(self, vertex: Vertex) -> list[Edge]:
        """A position can be missing if the repertoire is built anew while it is being read."""
        return [edge for edge in self.edges(vertex) if edge.target in self.vertices]

    def _read(self) -> Iterator[None]:
        """Finds the shortest way to each position. A chapter that begins within another's line is reached by that."""
        graph = Graph(self.deck, self.part.side)
        starts = filter(None, map(graph.get, dict.fromkeys(one.start for one in self._chapters.values())))
        for start in sorted(starts, key=lambda one: one.position.number):
            waiting = deque([] if start.key in self.vertices else [start])
            if waiting:
                self.starts.append(start)
                self.vertices[start.key], self._first_ways[start.key] = start, None
            while waiting:
                for edge in self.edges(waiting.popleft()):
                    self._arrivals[edge.target] += 1
                    if edge.target not in self.vertices and (vertex := graph.get(edge.target)):
                        self.vertices[vertex.key], self._first_ways[vertex.key] = vertex, edge
                        waiting.append(vertex)
                yield

    def _count(self) -> Iterator[None]:
        """A position with several right moves counts in each of their branches, but only once above them."""
        query = "SELECT key FROM cards WHERE kind = ? AND is_active AND due >= ?"
        known = {key for (key,) in self.deck.rows(query, Kind.REPERTOIRE.value, day_of(self.deck.now())[1])}

        def add(branch: Branch, key: str, count: int) -> None:
            branch.cards += count
            branch.known += count * (card_key(Kind.REPERTOIRE, key) in known)

        for branch in (*reversed(self.branches), self.root):
            for way in branch.ways:
                add(branch, way.vertex.key, way.vertex.is_own)
            branch.cards += sum(one.cards for one in branch.children)
            branch.known += sum(one.known for one in branch.children)
            choices = Counter(one.ways[0].vertex.key for one in branch.children if one.ways[0].vertex.is_own)
            for key, count in choices.items():
                add(branch, key, 1 - count)
            yield

    def ways_in(self, branch: Branch) -> list[Way]:
        """Returns each move of a branch once, line by line and the likeliest first. It follows transpositions."""
        waiting = branch.ways[:1] or [one.ways[0] for one in reversed(branch.children)]
        seen, found = {one.vertex.key for first in waiting for one in first.path()}, []
        while waiting:
            found.append(way := waiting.pop())
            if (key := way.edge.target) not in seen:
                seen.add(key)
                waiting += (Way(way, self.vertices[key], edge) for edge in reversed(self._going_on(self.vertices[key])))
        return found
