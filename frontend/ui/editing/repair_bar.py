"""Shows the moves that wait for repair, and the likeliest corrections."""

from collections.abc import Iterator
from functools import partial

from PyQt6.QtWidgets import QFrame, QPushButton, QSizePolicy

from frontend.config.i18n import say, tr
from frontend.game.drafts import Draft, rest_of
from frontend.game.slips import Correction, Kind, find_corrections
from frontend.game.tree import Node
from frontend.jobs.idle_task import IdleTask
from frontend.message import excerpt
from frontend.text.notation import Notation
from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, column, flat_button, plain_label, plain_tip, row
from frontend.ui.editing.mender import Mender
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel

_MOST_SHOWN_MOVES = 200
_ROOMY_HEIGHT = 560


class RepairBar(QFrame):
    def __init__(self, model: TabModel, mender: Mender) -> None:
        super().__init__()
        self._model, self._mender = model, mender
        self._shown: object = None
        self._stop: Node | None = None
        self._found: list[Correction] | None = None
        self.task = IdleTask(self)
        self.setProperty("role", "info")
        self.problem, self.moves, self.advice = plain_label(wrap=True), ElidedLabel("muted"), plain_label(wrap=True)
        self.corrections = [QPushButton() for _ in range(3)]
        for place, button in enumerate(self.corrections):
            button.setAutoDefault(True)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._correct, place))
        for text in (self.problem, self.advice):
            text.setMinimumWidth(1)
        self._go = flat_button("Go there", self._go_there)
        others = row(
            self._go,
            flat_button("Insert moves", mender.ask_to_insert_at_stop),
            None,
            flat_button("Discard", mender.discard_rest),
            spacing=0,
        )
        self.setLayout(column(self.problem, self.moves, self.advice, *self.corrections, others, margin=6, spacing=3))
        mender.changed.connect(self.refresh)
        follow(self, self._fill)

    def refresh(self) -> None:
        stop = self._stop = self._mender.stop
        self.setVisible(stop is not None and self._model.pane is None and not self._mender.is_asking)
        if (shown := stop and (stop, stop.notes.command("rest"))) != self._shown:
            self._shown, self._found = shown, None
            self.task.start(self._search(stop)) if stop else self.task.cancel()
        self._fill()

    def _search(self, stop: Node) -> Iterator[None]:
        self._found = yield from find_corrections(stop, self._mender.letters, self._mender.settled)
        self._fill()
        if self.isVisible():
            announce(" ".join([self.problem.text(), self.advice.text(), *map(self._text_of, self._found)]))

    def _fill(self) -> None:
        if (stop := self._stop) is None:
            return
        line, position = rest_of(stop)[0].line(), stop.position
        problem = say(line[0].objection(position, self._mender.letters))
        problem = problem.replace(line[0].text, self._spelt(line[0]), 1)
        self.problem.setText(
            tr("Move {number}: {problem} The rest is kept for repair.", number=position.number, problem=problem)
        )
        self.moves.setText(" ".join(excerpt(self._spelt(one), 20) for one in line[:_MOST_SHOWN_MOVES]))
        self.moves.setToolTip(plain_tip(self.moves.text()))
        is_there, window = stop is self._model.cursor, self.window()
        self._go.setEnabled(not is_there)
        if self._found is None:
            advice = tr("Looking for the slip…")
        elif stop.children:
            advice = tr("These are a variation. Replace an earlier move to make them legal.")
        elif is_there:
            advice = tr("Play the right move, or take a correction:") if self._found else tr("Play the right move.")
        else:
            advice = tr("The likeliest corrections:") if self._found else tr("No single correction helps.")
        self.advice.setText(advice)
        offered = (self._found or [])[: None if window and window.height() >= _ROOMY_HEIGHT else 2]
        for place, button in enumerate(self.corrections):
            button.setVisible(place < len(offered))
            button.setText(self._text_of(offered[place]).replace("&", "&&") if place < len(offered) else "")

    def _spelt(self, draft: Draft) -> str:
        """Returns a waiting move with the language's letters. One that was typed may have them already."""
        letters = self._mender.letters
        shown = {english: own for own, english in letters.items() if draft.move or english not in letters}
        return draft.text.translate(str.maketrans(shown))

    def _text_of(self, correction: Correction) -> str:
        notation = Notation(self._model.context.settings)
        move, node, stop = notation.numbered(correction.position), correction.node, self._stop
        if correction.kind is Kind.MISSING:
            text = tr("Insert {move}", move=move)
        elif correction.kind is Kind.WRITTEN_TWICE:
            text = tr("Leave out the second {move}", move=notation.move(correction.position))
        else:
            is_played = stop and node is not stop
            written = notation.move(stop.path()[node.ply].position) if stop and is_played else ""
            written = written or self._spelt(Draft(correction.written))
            text = tr("{move} instead of {written}", move=move, written=excerpt(written, 20))
        return tr("{correction} (partly)", correction=text) if correction.still_waiting else text

    def _correct(self, place: int) -> None:
        if self._stop and self._found:
            self._mender.correct(self._stop, self._found[place])
            self._model.board_wanted.emit()

    def _go_there(self) -> None:
        if self._stop:
            self._model.document.go_to(self._stop)
            self._model.board_wanted.emit()
