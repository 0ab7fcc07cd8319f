"""Putting lines into a repertoire's file, and opening that file at a line."""

import os
from collections.abc import Sequence

from PyQt6.QtWidgets import QWidget

from frontend.config.atomic import unused_name, write_file
from frontend.config.i18n import tr
from frontend.config.paths import data_folder
from frontend.document.opening import open_game
from frontend.game.files import Entry
from frontend.game.merging import merged
from frontend.game.notes import Notes
from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules
from frontend.game.tree import Game, Node
from frontend.game_specs import refuse_database
from frontend.message import PotezaError
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format
from frontend.rules.source import Source
from frontend.text.outcomes import side_name
from frontend.training.branches import line_to
from frontend.training.deck import Deck
from frontend.training.graph import is_bad
from frontend.training.repertoires import Repertoire, add_repertoire, repertoires
from frontend.ui.controls import add_row, combo_box, plain_label
from frontend.ui.dialog import Dialog, form
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.opening import show_game, tab_of_game
from frontend.ui.open_games.tab_set import TabSet


def repertoire_of(deck: Deck, tab: GameTab) -> Repertoire | None:
    storage = tab.model.document.storage
    path = storage.origin.path if storage.origin else storage.path
    return next((one for one in repertoires(deck) if path and os.path.realpath(path) == str(one.path)), None)


def new_repertoire(deck: Deck, start: Position, side: Side) -> Repertoire:
    written_as, name = usual_format(start.rules), side_name(start.rules, side)
    path = unused_name(data_folder() / "repertoires", name, written_as.suffixes[0])
    write_file(path, written_as.write(Game(start, {"Event": tr("Repertoire")})))
    return add_repertoire(deck, path, side)


def _deepest(game: Game, line: Sequence[Position]) -> Node | None:
    """Returns the last node of the game that is on the line, if the game has the line's start."""
    node = game.root
    for position in line[1:]:
        if (child := node.child(position.move)) is None:
            break
        node = child
    return node if game.root.position.key() == line[0].key() else None


def _game_for(source: Source, line: Sequence[Position]) -> Entry | None:
    """Returns the undamaged game of the file that has most of the line."""
    readings = ((entry, source.read_span(entry, data)) for entry, data in source.spans())
    nodes = ((entry, _deepest(one.game, line)) for entry, one in readings if one.game and not one.damage)
    return max(((node.ply, -entry.number, entry) for entry, node in nodes if node), default=(None,))[-1]


def as_written(repertoire: Repertoire, line: Sequence[Position], kept: int) -> list[Position]:
    """Returns a line with its moves in the order that the file has, which may transpose. Its last `kept` moves stay."""
    places = {position.signature(): place for place, position in enumerate(line[: max(1, len(line) - kept)])}

    def rank(node: Node) -> tuple[int, bool, bool]:
        place = places[node.position.signature()]
        return place, any(node.child(one.move) for one in line[place + 1 : place + 2]), bool(node.children)

    games = (one.game for one in open_source(repertoire.path).readings() if one.game and not one.damage)
    nodes = (node for game in games for node in (game.root, *game.root.descendants()))
    if (node := max((one for one in nodes if one.position.signature() in places), key=rank, default=None)) is None:
        return list(line)
    return line_to([node.position, *node.position.line(one.move for one in line[rank(node)[0] + 1 :])][-1])


def add_answer(tabs: TabSet, repertoire: Repertoire, position: Position) -> None:
    """Saves the user's move that leads to a position, and the reply before it, where the file has their line."""
    add_line(tabs, repertoire, [Node(one) for one in as_written(repertoire, line_to(position), 2)])


def _joined(own: Notes, added: Notes, is_new: bool) -> Notes:
    """Returns a repertoire move's notes. A move that was there already gets no mark that would stop its training."""
    if (added.command("review") or "").startswith(("line", "end")):  # The line is no longer a review's to remove.
        added = added.with_command("review", None)
    if is_new:
        return added
    harmless = tuple(glyph for glyph in added.glyphs if not is_bad(Notes(glyphs=(glyph,))))
    return merged(own, added._replace(glyphs=harmless).with_command("train", None))


def add_line(tabs: TabSet, repertoire: Repertoire, nodes: Sequence[Node]) -> Node | None:
    """Saves a line and its notes into a repertoire's file. `nodes` begin with a game's root.

    Returns the first move of the line that is marked so that it makes no cards, if there is one.
    """
    from frontend.document.origin import save_into

    refuse_database(repertoire.path)
    source, line = open_source(repertoire.path), [node.position for node in nodes]
    if (entry := _game_for(source, line)) is None:
        written_as = source.format_for(line[0].rules)
        save_into(source.path, None, line[0].rules, written_as.write(Game(line[0])), written_as)
        source = open_source(repertoire.path)
        entry = required(_game_for(source, line))
    tab = tab_of_game(tabs, source, entry)
    document, problems = tab.model.document if tab else required(open_game(source, entry).document), list[PotezaError]()
    with document.edit() as game:
        own = game.root
        game.annotate(own, _joined(own.notes, nodes[0].notes, is_new=False))
        for node in nodes[1:]:
            parent, notes = own, node.notes
            is_new, own = parent.child(node.position.move) is None, game.add(parent, node.position.move)
            if own is parent.children[0]:  # No variation begins here, so words before the move follow the last one.
                game.annotate(parent, merged(parent.notes, Notes(notes.lead)))
                notes = notes._replace(lead=())
            game.annotate(own, _joined(own.notes, notes, is_new))
    document.storage.refused.connect(problems.append)
    document.storage.save_to(source.path)
    document.storage.flush()
    if problems:
        raise problems[0]
    marked = (one for one in own.path() if one.position.side is not repertoire.side and is_bad(one.notes))
    return min([*marked, *(one for one in own.path() if one.notes.is_left_out)], key=lambda one: one.ply, default=None)


def open_at(tabs: TabSet, repertoire: Repertoire, line: Sequence[Position] = ()) -> GameTab:
    """Opens a repertoire at a line. Moves that the file lacks go to its working copy, for the user to answer."""
    source = open_source(repertoire.path)
    entry = (_game_for(source, line) if line else None) or next(source.entries(), None)
    if entry is None or (tab := show_game(tabs, source, entry)) is None:
        raise source.no_game()
    tab.model.set_flipped(repertoire.side is Side.SECOND)
    if line and (node := _deepest(tab.model.game, line)):
        tab.model.document.go_to(node)
        tab.model.document.add_line([position.move for position in line[node.ply + 1 :]])
    return tab


class ChooseDialog(Dialog):
    """Asks which repertoire a line goes into."""

    def __init__(self, parent: QWidget, deck: Deck, rules: Rules, line: str, side: Side) -> None:
        """Lists the repertoires of `side` first, since the line is likelier to be for that side."""
        super().__init__(parent, tr("Add to my repertoire"), tr("Add"))
        own = [one for one in repertoires(deck) if one.game == rules.family and one.path.exists()]
        self.choices: list[Repertoire | Side] = []
        titles = []
        for each in (side, side.other):
            listed = [one for one in reversed(own) if one.side is each]
            self.choices += listed or [each]
            titles += [
                f"{side_name(rules, each)}: {name}"
                for name in [one.path.name for one in listed] or [tr("a new repertoire")]
            ]
        self.choice = combo_box((title, title) for title in titles)
        self.choice.setMinimumContentsLength(30)
        fields = form()
        add_row(fields, "I play", self.choice)
        self.fill(plain_label(line, role="strong", wrap=True), fields)
