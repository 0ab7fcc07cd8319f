"""Shows a part of the repertoire as a tree beside a board, and trains, checks or extends a branch of it."""

from functools import partial

from PyQt6.QtCore import QEvent, QObject, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame, QMenu

from frontend.config.i18n import current_language, tr, tr_n
from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.jobs.idle_task import IdleTask
from frontend.message import Message, excerpt, mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.text.outcomes import side_name
from frontend.training.branch_drills import branch_exercises
from frontend.training.branches import Branch, Part, Tree, line_to, parts
from frontend.training.repertoires import Repertoire
from frontend.training.soundness import Fault, faults
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.controls import ElidedLabel, button, column, combo_box, plain_tip, row
from frontend.ui.dialog import ask
from frontend.ui.language import keep
from frontend.ui.notation.layout import TRANSPOSITION_SIGN
from frontend.ui.training import editing
from frontend.ui.training.repertoire_check import RepertoireCheck
from frontend.ui.training.repertoire_tree import TreeView
from frontend.ui.training.section import PADDING, Actions
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.choices import link_button
from frontend.ui.widgets.job_bar import JobBar

_BOARD, _TREE_HEIGHT = 232, 260
_BESIDES_TREE = 480
"""The tree takes all of a tall window's height but this."""
_LAST_PLIES = 20


def _files(part: Part) -> str:
    return part.repertoire.path.name if part.repertoire else tr("all files")


def _title(part: Part) -> str:
    if chapter := part.chapter:
        return f"{chapter.number}. {chapter.title}" if chapter.title else tr("Chapter {number}", number=chapter.number)
    return f"{side_name(rules_for(part.game), part.side)}: {_files(part)}"


class RepertoireCard(QFrame):
    shown = pyqtSignal()
    """Emitted when `tree` and `faults` are new."""
    checked = pyqtSignal()
    """Emitted when a check that was started here is done."""

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._service, self._actions, self._context = service, actions, service.context
        self._notices = self._context.notices
        self.tree: Tree | None = None
        self.faults: list[Fault] = []
        self._parts: list[Part] = []
        self._state: object = None
        self.loading = IdleTask(self)
        self.loading.done.connect(self._show_tree)
        self.loading.failed.connect(self._notices.problem)
        self._loaded: Tree | None = None
        self.part = combo_box([])
        self.part.setMinimumContentsLength(24)
        self.part.activated.connect(lambda: self._notices.attempt(self.refresh))
        keep(self, self.part.setAccessibleName, "File or chapter")
        self.view = TreeView(self._context.notation)
        self.view.setFixedHeight(_TREE_HEIGHT)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.view.chosen.connect(self._show_branch)
        self.view.opened.connect(partial(self._notices.attempt, self._open))
        self._board = BoardCanvas(self._context.look_of(rules_for("chess")))
        self._board.setFixedSize(_BOARD, _BOARD)
        self.train = button("Train", partial(self._notices.attempt, self._train))
        self.check = button("Check with the engine", partial(self._notices.attempt, self._check))
        self.extend = button("Extend…", partial(self._notices.attempt, self._extend))
        self.open = link_button(mark("Open on the board"), partial(self._notices.attempt, self._open))
        self.follow = link_button("Follow the transposition", self._follow)
        self.transpositions = link_button("", self._next_transposition)
        self.caption, self._jobs = ElidedLabel("muted"), column()
        top = row(self.part, self.transpositions, None, self.train, self.check, self.extend, spacing=8)
        middle = row(self.view, column(self._board, self.open, None, spacing=6), spacing=PADDING)
        bottom = row(self.caption, self.follow)
        bottom.setStretch(0, 1)
        bottom.addStrut(self.follow.sizeHint().height())
        self.setLayout(column(top, middle, bottom, self._jobs, margin=PADDING))
        for job in self._checks():
            self._jobs.addWidget(JobBar(job))
        self._context.settings_changed.connect(self._restyle)
        self._context.engine_service.ban_changed.connect(self._restyle)

    def showEvent(self, event: QShowEvent | None) -> None:
        required(self.window()).installEventFilter(self)
        self._fit_tree()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self._fit_tree()
        return False

    def _fit_tree(self) -> None:
        self.view.setFixedHeight(max(_TREE_HEIGHT, required(self.window()).height() - _BESIDES_TREE))

    def refresh(self) -> None:
        """Reads the tree again, between frames, if it was built anew or anything was answered or checked."""
        deck, chosen, listed = self._service.deck, self.part.currentIndex(), parts(self._service.deck)
        if [(self.part.itemText(at), one) for at, one in enumerate(self._parts)] != list(map(_entry, listed)):
            names = [_name(one) for one in listed]
            name = _name(self._parts[chosen]) if self._parts else None
            self._parts = listed
            self.part.clear()
            self.part.addItems(_entry(one)[0] for one in listed)
            self.part.setCurrentIndex(names.index(name) if name in names else 0)
        self.setVisible(bool(listed))
        part = listed[self.part.currentIndex()] if listed else None
        state = part, Tree.version(deck), bool(self._checks()), current_language()
        if state != self._state:
            self._state, self._loaded = state, part and Tree(deck, part)
            self.loading.start(self._loaded.build() if self._loaded else iter(()))
            self.loading.run_slice()

    def _checks(self) -> list[RepertoireCheck]:
        return [job for job in self._service.findChildren(RepertoireCheck) if job.is_running]

    def _restyle(self) -> None:
        if not self.loading.is_running:
            self._show_tree()

    def _show_tree(self) -> None:
        self.tree, self.faults = self._loaded, []
        if tree := self.tree:
            if not self._context.engine_service.ban:
                self._notices.attempt(lambda: self.faults.extend(faults(tree)))
            lines = tr_n("{count} line", "{count} lines", tree.lines)
            self.view.show_tree(tree, f"{_title(tree.part)}  ·  {lines}", self.faults)
            count = len(tree.transpositions)
            text = tr_n("{count} transposition", "{count} transpositions", count)
            self.transpositions.setText(f"{TRANSPOSITION_SIGN} {text}")
            self.transpositions.setVisible(bool(count))
        self.shown.emit()

    def _position(self, branch: Branch) -> Position | None:
        start = next(iter(required(self.tree).starts), None)
        return branch.ways[-1].position if branch.ways else start and start.position

    def _moves_to(self, branch: Branch) -> str:
        line = line_to(branch.ways[-1].position)[1:] if branch.ways else []
        return " ".join(self._context.notation.line(line[-_LAST_PLIES:]))

    def _show_branch(self) -> None:
        if not (self.tree and (branch := self.view.branch)):
            return
        position, twin = self._position(branch), branch.twin if branch.ways else None
        self._board.set_look(self._context.look_of(position.rules if position else rules_for(self.tree.part.game)))
        self._board.set_flipped(self.tree.part.side is Side.SECOND)
        self._board.set_scene(Scene.of(position) if position else Scene())
        if twin and twin.ways:
            caption = tr("The same position arises after {moves}.", moves=self._moves_to(twin))
        else:
            caption = self._moves_to(branch) or tr("Choose a line to train, check or extend only that branch.")
        self.caption.setText(caption)
        self.caption.setToolTip(plain_tip(caption))
        self.follow.setVisible(bool(twin))
        has_moves = bool(branch.cards or branch.joins)
        self.train.setEnabled(has_moves)
        self.check.setEnabled(has_moves and not self._checks())
        self.extend.setEnabled(bool(position))

    def _show_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for one in (self.open, self.follow, self.train, self.check, self.extend):
            required(menu.addAction(one.text(), one.click)).setEnabled(one.isEnabled() and not one.isHidden())
        menu.popup(required(self.view.viewport()).mapToGlobal(point))

    def _follow(self) -> None:
        if (branch := self.view.branch) and (twin := branch.twin):
            self.view.choose(twin)

    def _next_transposition(self) -> None:
        if found := required(self.tree).transpositions:
            branch = self.view.branch
            self.view.choose(found[(found.index(branch) + 1) % len(found) if branch and branch in found else 0])

    def open_move(self, repertoire: Repertoire, position: Position) -> None:
        """Opens a file at a move, in whichever order the file has the moves before it."""
        self._notices.clear("info")
        editing.open_at(self._actions.tabs, repertoire, editing.as_written(repertoire, line_to(position), 1))

    def _open(self) -> None:
        if self.tree and (branch := self.view.branch):
            if branch.ways:
                self.open_move(self.tree.file_of(branch.ways[-1].edge), branch.ways[-1].position)
            else:
                editing.open_at(self._actions.tabs, self.tree.file_of(None))

    def _train(self) -> None:
        tree, branch = required(self.tree), required(self.view.branch)
        name = _title(tree.part) if tree.part.chapter else _files(tree.part)
        if branch.ways:
            name = self._context.notation.numbered(branch.ways[0].position)
        exercises = branch_exercises(tree, branch, Message("Repertoire: {part}", part=excerpt(name, 40)))
        offer = mark("Repertoire and gaps"), partial(self._actions.show_section, "repertoire")
        self._actions.drill(exercises, Message("That was the last of these lines."), offer)

    def _check(self) -> None:
        job = RepertoireCheck(self._service, required(self.tree), required(self.view.branch))
        job.done.connect(self.checked)
        self._jobs.addWidget(JobBar(job))
        self.refresh()

    def _extend(self) -> None:
        from frontend.ui.training.extend_dialog import ExtendDialog

        self._context.engine_service.require_no_ban()
        add = partial(editing.add_answer, self._actions.tabs)
        dialog = ExtendDialog(self, self._context, required(self.tree), required(self.view.branch), add)
        dialog.finished.connect(lambda: self._notices.attempt(self._service.refresh_repertoires))
        ask(dialog, self._notices)


def _entry(part: Part) -> tuple[str, Part]:
    return "      " * bool(part.chapter) + _title(part), part


def _name(part: Part) -> object:
    """A chapter is known by its number, so it stays chosen when its title changes."""
    return part._replace(chapter=None), part.chapter and part.chapter.number
