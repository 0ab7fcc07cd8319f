"""Mending a tab's game: takes the move that replaces or precedes another, and keeps track of moves that wait."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.i18n import typed_letters
from frontend.document.document import Change
from frontend.game import mending
from frontend.game.drafts import has_rest, rest_of, with_rest
from frontend.game.tree import Game, Node
from frontend.message import Message, mark
from frontend.required import required
from frontend.text.notation import Notation
from frontend.ui.tab_model import TabModel

if TYPE_CHECKING:
    from frontend.game.slips import Correction

_KEY = "mending"


class Mender(QObject):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self._stops: dict[Node, None] = {}
        self._asked: tuple[Node, Callable[[str], Node]] | None = None
        """Where the user has been asked for a move, and what is then done with it."""
        self.settled: Node | None = None
        """The move that the user has last put right."""
        model.take_move = self._take
        model.tree_changed.connect(self._on_tree_changed)
        model.replaced.connect(self._on_replaced)
        model.changed.connect(self._on_changed)
        self._on_replaced()

    @property
    def letters(self) -> dict[str, str]:
        return typed_letters(self._model.rules.piece_letters)

    @property
    def is_asking(self) -> bool:
        return self._asked is not None

    @property
    def stop(self) -> Node | None:
        """Returns a move after which others wait: the one on show, or else one on the main line, or else any."""
        game, cursor = self._model.game, self._model.cursor
        stops = self._stops if self._model.may_rewrite else ()
        return min(stops, key=lambda one: (one is not cursor, not game.is_main(one), -one.ply), default=None)

    def ask_to_replace(self) -> None:
        node, game = self._model.cursor, self._model.game
        question = Message("Play or type the move that should replace {move}.", move=self._name(node))
        self._ask(required(node.parent), question, partial(mending.replace_move, game, node, letters=self.letters))

    def ask_to_insert(self) -> None:
        node, game = self._model.cursor, self._model.game
        question = Message("Play or type the moves that are missing before {move}.", move=self._name(node))
        self._ask(required(node.parent), question, partial(mending.insert_move, game, node, letters=self.letters))

    def ask_to_insert_at_stop(self) -> None:
        stop, game = required(self.stop), self._model.game
        question = Message("Play or type the moves that are missing before {move}.", move=rest_of(stop)[0].text)
        self._ask(stop, question, partial(mending.mend_rest, game, stop, is_inserted=True, letters=self.letters))

    def correct(self, stop: Node, correction: "Correction") -> None:
        from frontend.game.slips import correct

        self._edit(lambda game: correct(game, stop, correction, self.letters))

    def discard_rest(self) -> None:
        stop = required(self.stop)
        with self._model.document.edit() as game:
            game.annotate(stop, with_rest(stop.notes, []))

    def _name(self, node: Node) -> str:
        return Notation(self._model.context.settings).numbered(node.position)

    def _ask(self, at: Node, question: Message, act: Callable[[str], Node]) -> None:
        model, shown = self._model, self._model.cursor

        def cancel() -> None:
            self._forget_question()
            model.document.go_to(shown)
            self.changed.emit()

        model.document.go_to(at)
        self._asked = at, act
        model.notices.inform(question, _KEY, [(mark("Cancel"), cancel)], cancel)
        model.board_wanted.emit()
        self.changed.emit()

    def _forget_question(self) -> None:
        self._asked = None
        self._model.notices.clear(_KEY)

    def _take(self, move: str) -> bool:
        """Where a line stops, a move takes the place of the illegal one, or fills the gap before the other side's."""
        node = self._model.cursor
        if self._asked:
            act = self._asked[1]
        elif node is self.stop and not node.children:
            is_gap = not rest_of(node)[0].is_for(node.position)
            act = partial(mending.mend_rest, self._model.game, node, is_inserted=is_gap, letters=self.letters)
        else:
            return False
        self._edit(lambda game: act(move))
        self._model.moved.emit(self._model.cursor.position)
        return True

    def _edit(self, change: Callable[[Game], Node]) -> None:
        document = self._model.document
        self._forget_question()
        with document.one_change():
            with document.edit() as game:
                self.settled = change(game)
                mending.settle_result(game)
            document.go_to(self.settled)

    def _on_replaced(self) -> None:
        root = self._model.game.root
        self._stops, self._asked, self.settled = {}, None, None
        self._note_stops([root, *root.descendants()])

    def _on_tree_changed(self, change: Change) -> None:
        self._forget_question()
        added = [one for parent, old in change.children.items() for one in parent.children if one not in old]
        self._note_stops([*self._stops, *change.notes, *added, *_below(added)])

    def _note_stops(self, nodes: Iterable[Node]) -> None:
        game = self._model.game
        self._stops = {
            one: None for one in nodes if has_rest(one) and game.nearest_in_tree(one) is one and rest_of(one)
        }

    def _on_changed(self) -> None:
        if self._asked and (self._asked[0] is not self._model.cursor or not self._model.may_rewrite):
            self._forget_question()
        self.changed.emit()


def _below(nodes: list[Node]) -> set[Node]:
    """Returns all that follows these moves. No move is visited twice, even if they follow each other."""
    found, waiting = set[Node](), list(nodes)
    while waiting:
        new = [child for child in waiting.pop().children if child not in found]
        found.update(new)
        waiting += new
    return found
