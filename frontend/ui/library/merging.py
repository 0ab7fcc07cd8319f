"""Merging the games of a list into a tree: a new one, or the game on the board."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from frontend.config.i18n import tr
from frontend.document.document import GameDocument
from frontend.game.grafting import graft, place_of
from frontend.game.tree import Game
from frontend.game_specs import FAMILIES
from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.jobs.progress import Progress
from frontend.library.requests import MergeIntoTree, Selection
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules.files import open_source
from frontend.ui.controls import add_row, combo_box, number_box, plain_label
from frontend.ui.dialog import Dialog, ask, form
from frontend.ui.library.game_list import GameList
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.job_bar import JobBar

_MANY_GAMES, _PLIES_OF_MANY = 100, 24
_MOST_UNFOLDED = 20
"""A tree with more variations opens folded, so that it can be unfolded branch by branch."""


def _takes_moves(model: TabModel) -> bool:
    return model.driver.permissions.edit and not (model.is_contest or model.driver.exercise or model.is_blank)


class MergeDialog(Dialog):
    def __init__(self, games: GameList, board: str) -> None:
        """`board` is the title of the game that the tree can be added to, if there is one."""
        super().__init__(games, tr("Merge into a tree"), tr("Merge"))
        counts = {tr("The selected games ({count})", count=games.selected_count): games.selected_count}
        if games.selected_count == 1 < (listed := games.model.rowCount()):  # One selected row may be just the cursor.
            counts = {tr("The whole list ({count})", count=listed): listed} | counts
        self.count, self.plies = combo_box(counts.items()), number_box(0, 999, 0, zero=mark("Whole games"))
        self.count.currentIndexChanged.connect(self._suggest_depth)
        self._suggest_depth()
        onto_board = [(tr("The game on the board: {title}", title=excerpt(board, 40)), True)] if board else []
        self.target = combo_box([(tr("A new game"), False), *onto_board])
        fields = form()
        add_row(fields, "Games", self.count)
        add_row(fields, "Half-moves", self.plies)
        add_row(fields, "Merge into", self.target)
        advice = tr("Each game becomes a variation with its notes, and is named where its line ends.")
        self.fill(plain_label(advice, role="muted", wrap=True), fields)

    def _suggest_depth(self) -> None:
        self.plies.setValue(_PLIES_OF_MANY if self.count.currentData() > _MANY_GAMES else 0)


def ask_to_merge(tabs: TabSet, games: GameList) -> None:
    tab = tabs.current
    dialog = MergeDialog(games, tab.title if _takes_moves(tab.model) else "")
    document = tab.model.document

    def start(plies: int | None, is_onto_board: bool, selection: Selection) -> None:
        def steps(family: str, text: str) -> Iterator[object]:
            yield Progress(Message("Opening the tree…"))
            tree = yield from in_thread(partial(_read, family, text))
            _add_to(tabs, document, tree) if is_onto_board else _open(tabs, tree)

        def done(answer: tuple[str, str]) -> None:
            task = IdleTask(games)
            task.failed.connect(lambda problem: games.news.problem(problem))
            task.ended.connect(task.deleteLater)
            task.start(steps(*answer))
            games.jobs.addWidget(JobBar(task))

        games.run(MergeIntoTree(selection.file, plies), done)

    def accepted() -> None:
        select = games.with_selected if dialog.count.currentData() == games.selected_count else games.with_selection
        select(partial(start, int(dialog.plies.value()) or None, dialog.target.currentData()))

    ask(dialog, games.notices, accepted)


def _read(family: str, text: str) -> Game:
    """Reading a large tree takes seconds. It may run on a thread, since nothing else has the tree yet."""
    source = open_source(Path(f"tree{FAMILIES[family].suffixes[0]}"), "utf-8", text.encode())
    return required(next(source.readings()).game)


def _open(tabs: TabSet, tree: Game) -> None:
    tabs.load(document := GameDocument(tree), None)
    document.storage.schedule(at_once=False)
    firsts = [first for node in (tree.root, *tree.root.descendants()) for first in node.children[1:]]
    if len(firsts) > _MOST_UNFOLDED:
        tabs.current.side.notation.set_folded(firsts, True)


def _add_to(tabs: TabSet, document: GameDocument, tree: Game) -> None:
    tab = next((one for one in tabs.all if one.model.document is document and _takes_moves(one.model)), None)
    if tab is None:  # The game has been closed, or play has begun in it, while the tree was being made.
        _open(tabs, tree)
        return
    if (place := place_of(tree.root.position, document.game)) is None:
        raise PotezaError("The game on the board does not reach the position in which these games begin.")
    with document.edit() as game:
        count = graft(game, place, tree, open_end=document.open_end, uses_up=True).new_moves
    tabs.show_tab(tab)
    tab.model.notices.inform(Message("Moves added: {count}. Undo takes them all back.", count=count))
