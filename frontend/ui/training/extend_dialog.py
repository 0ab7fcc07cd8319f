"""Asks how far a branch of the repertoire should be covered, and then offers one proposal after another."""

from collections.abc import Callable

from PyQt6.QtWidgets import QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

from frontend.config.i18n import say, tr
from frontend.drawing.scene import Scene, Shape
from frontend.evaluation.inquiry import Inquiry
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.library.filters import Filter
from frontend.library.records import Exploration
from frontend.library.requests import Explore
from frontend.message import Message, PotezaError, mark
from frontend.required import required
from frontend.text.numbers import count_text, score_text
from frontend.training.branches import Branch, Tree, line_to
from frontend.training.estimating import own_ratings
from frontend.training.extending import NO_GAMES, Answer, Extension, Proposal
from frontend.training.repertoires import Repertoire
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, column, combo_box, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.training.repertoire_tree import percent_text, share_text

_COVERAGES, _USUAL_COVERAGE = (5, 10, 20, 50, 100, 200), 20
_BOARD = 320
_LAST_PLIES = 30


class ExtendDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        context: AppContext,
        tree: Tree,
        branch: Branch,
        add: Callable[[Repertoire, Position], object],
    ) -> None:
        """`add` saves the user's move that leads to a position, with the reply before it, into a file."""
        super().__init__(parent, tr("Extend the repertoire"))
        self._context, self._tree, self._branch, self._add = context, tree, branch, add
        self._inquiry: Inquiry | None = None
        self._extension: Extension | None = None
        self.proposal: Proposal | None = None
        self._accepted: dict[str, Position] = {}
        """For each position that has been answered here, the position after the answer."""
        start = branch.ways[0].position if branch.ways else tree.starts[0].position
        self._board = BoardCanvas(context.look_of(start.rules))
        self._board.setFixedSize(_BOARD, round(_BOARD / self._board.aspect))
        self._board.set_flipped(tree.part.side is Side.SECOND)
        self._board.set_scene(Scene.of(start))
        texts = ((tr("replies met once in {count} games", count=one), one) for one in _COVERAGES)
        self.coverage, fields = combo_box(texts, _USUAL_COVERAGE), form()
        self.coverage.activated.connect(self._begin)
        add_row(fields, "Cover", self.coverage)
        self.headline, self._line = plain_label(role="title", wrap=True), plain_label(role="muted", wrap=True)
        self.answers, self._count = QTreeWidget(), plain_label(role="muted")
        self.answers.setHeaderLabels([tr("Answer"), tr("Games"), tr("repertoire|Score"), tr("Engine"), ""])
        self.answers.setAccessibleName(tr("Answer"))
        self.answers.setProperty("role", "lines")
        self.answers.setRootIsDecorated(False)
        self.answers.setMinimumSize(420, 110)
        self.answers.currentItemChanged.connect(self._show_answer)
        self.accept_button, self.skip_button = button("Accept", self._accept), button("Skip", self._go_on)
        for one in (self.accept_button, self.skip_button):
            self.buttons.addButton(one, QDialogButtonBox.ButtonRole.ActionRole)
        self.beside_buttons(self._count)
        self.fill(row(self._board, column(fields, self.headline, self._line, self.answers, spacing=8), spacing=14))
        self.finished.connect(self._stop)
        context.engine_service.ban_changed.connect(self.reject)
        self._begin()

    def _begin(self) -> None:
        """Starts afresh with the chosen coverage. What has been accepted is not asked again."""
        self._stop()
        rating = own_ratings(self._context.settings)[self._tree.part.game]
        try:
            self._extension = Extension(self._tree, self._branch, 1 / self.coverage.currentData(), rating)
        except PotezaError as error:
            self._on_stopped(error.message)
        else:
            self._go_on()

    def _stop(self) -> None:
        if self._inquiry:
            self._inquiry.cancel()
        self._inquiry = self._extension = None

    def _go_on(self) -> None:
        extension, library = required(self._extension), self._context.library
        if (position := extension.position) is None:
            self._say(tr("There is nothing more to propose."), tr("For rarer replies, choose a wider coverage."))
            return
        self._say(tr("Looking for the next reply…"))
        if library.exists:
            request = Explore(Filter(without_my_games=True), position.rules.name, position.fen())
            library.ask(self, request, lambda found: self._consider(extension, found), self._on_stopped)
        else:
            self._consider(extension, NO_GAMES)

    def _consider(self, extension: Extension, found: Exploration) -> None:
        if extension is self._extension:
            try:
                steps, purpose = extension.consider(found), mark("Repertoire")
                self._inquiry = self._context.evaluator.start(steps, purpose, self._propose, self._on_stopped)
            except PotezaError as error:
                self._on_stopped(error.message)

    def _on_stopped(self, problem: Message | None) -> None:
        self._say(tr("No more can be proposed."), say(problem) if problem else "")

    def _say(self, headline: str, detail: str = "", proposal: Proposal | None = None) -> None:
        self.proposal = proposal
        self.headline.setText(headline)
        self._line.setText(detail)
        self._count.setText(tr("Accepted so far: {count}", count=len(self._accepted)))
        self.answers.clear()
        self.accept_button.setEnabled(bool(proposal))
        self.skip_button.setEnabled(bool(proposal))
        self.accept_button.setDefault(True)

    def _propose(self, proposal: Proposal | None) -> None:
        if proposal is None or proposal.position.key() in self._accepted:
            if proposal:
                required(self._extension).accept(proposal, self._accepted[proposal.position.key()])
            self._go_on()
            return
        notation, line = self._context.notation, line_to(proposal.position)[1:]
        share = share_text(proposal.share, proposal.is_estimate)
        met = tr(
            "{move} comes in {share} of this branch's games", move=notation.numbered(proposal.position), share=share
        )
        self._say(met if line else tr("Your first move"), " ".join(notation.line(line[-_LAST_PLIES:])), proposal)
        self.answers.addTopLevelItems([QTreeWidgetItem(self._cells(one)) for one in proposal.answers])
        for place in range(self.answers.columnCount()):
            self.answers.resizeColumnToContents(place)
        self.answers.setCurrentItem(self.answers.topLevelItem(0))
        self.answers.setFocus()

    def _cells(self, answer: Answer) -> list[str]:
        remark = tr("transposes") if answer.transposes else tr("the engine's move") if answer.is_best else ""
        games, evaluation = count_text(answer.games) if answer.games else "", answer.evaluation
        score = score_text(evaluation, answer.position) if evaluation else ""
        return [self._context.notation.numbered(answer.position), games, percent_text(answer.score), score, remark]

    @property
    def _answer(self) -> Answer | None:
        place = self.answers.currentIndex().row()
        return self.proposal.answers[place] if self.proposal and place >= 0 else None

    def _show_answer(self) -> None:
        if self.proposal and (answer := self._answer) and (span := answer.position.last_span()):
            self._board.set_scene(Scene.of(self.proposal.position)._replace(shapes=(Shape(*span),)))

    def _accept(self) -> None:
        if (proposal := self.proposal) and (answer := self._answer):
            try:
                self._add(proposal.file, answer.position)
                self._accepted[proposal.position.key()] = answer.position
                required(self._extension).accept(proposal, answer.position)
            except PotezaError as error:
                self._line.setText(say(error.message))
            else:
                self._go_on()
