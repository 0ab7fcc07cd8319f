"""The pane beside a lesson's board: first the question, then the coach's explanation and its proofs."""

from functools import partial

from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QProgressBar

from frontend.coach.reasons import Start
from frontend.coach.wording import reasons_text
from frontend.config.i18n import say, tr
from frontend.drawing.colours import colours
from frontend.message import mark
from frontend.required import required
from frontend.study.proofs import Proof
from frontend.study.verdict import verdict_text
from frontend.study.verdict_shapes import badge_of
from frontend.training.lesson import Lesson
from frontend.training.telling import WATCHING, question_of
from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, column, icon_button, row
from frontend.ui.guide.parts import Badge
from frontend.ui.language import keep
from frontend.ui.review.score_graph import ScoreGraph
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.coach_pane import (
    BETTER_MOVE,
    IDEA,
    PUNISHMENT,
    CoachPane,
    ProofCard,
    SpeechLabel,
    set_role,
    show_text,
    text_label,
    wide_button,
)

_PROOF_TITLES = {Start.AFTER: PUNISHMENT, Start.INSTEAD: BETTER_MOVE, Start.WITH: IDEA}
_MOST_PROOFS = 2
_GRAPH_HEIGHT, _HEIGHT_FOR_GRAPH = 56, 500


class LessonPane(CoachPane):
    def __init__(self, model: TabModel) -> None:
        super().__init__(mark("Next"), self._go_on)
        self._model = model
        self._announced: list[str] = []
        self._stage: object = None
        self._previous = icon_button("back", "Previous moment", lambda: self._lesson.previous_wanted.emit())
        self.count, self.bar = ElidedLabel("muted"), QProgressBar()
        self.bar.setTextVisible(False)
        keep(self, self.bar.setAccessibleName, "Progress")
        self._graph = ScoreGraph()
        self._badge, self.headline, self.chances = Badge(38), text_label("headline"), text_label("muted")
        self.verdict, self.question, self.text = text_label("strong"), text_label("title"), SpeechLabel()
        self.cards = [ProofCard() for _ in range(_MOST_PROOFS)]
        for place, card in enumerate(self.cards):
            card.chosen.connect(partial(self._show_move, place))
            card.toggled.connect(partial(self._toggle, place))
        self.refutation = wide_button(mark("Play the line through"), lambda: self._lesson.step_through_proof())
        self.hint = wide_button(mark("Hint"), lambda: model.driver.do("play.hint"))
        self.again = wide_button(mark("Try again"), self._try_again, "primary")
        self._back = wide_button(mark("Back to the move"), lambda: self._lesson.show_played())
        top = row(self._previous, self.count, icon_button("close", "Back to the game", self._leave), spacing=4)
        top.setStretch(1, 1)
        move = row(self._badge, column(self.headline, self.chances, spacing=0), spacing=10)
        move.setStretch(1, 1)
        body = column(move, self.verdict, self.question, self.text, self.refutation, *self.cards, None, spacing=9)
        body.setContentsMargins(0, 4, 0, 0)
        self.fill(column(top, self.bar, self._graph, spacing=5), body, row(self.hint, self.again, self._back))
        for signal in (model.changed, model.context.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def _lesson(self) -> Lesson:
        assert isinstance(self._model.driver, Lesson)
        return self._model.driver

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._graph.setVisible(self.height() >= _HEIGHT_FOR_GRAPH)
        self._graph.setFixedHeight(max(_GRAPH_HEIGHT, (self.height() - _HEIGHT_FOR_GRAPH) // 2))

    def _leave(self) -> None:
        self._lesson.dismiss_prompt()

    def _go_on(self) -> None:
        self._lesson.next_wanted.emit() if self._lesson.is_explaining else self._lesson.explain()

    def _show_move(self, place: int, index: int) -> None:
        self._lesson.show_move(self._lesson.proofs[place], index)

    def _is_playing(self, proof: Proof) -> bool:
        return self._lesson.is_playing_a_proof and self._lesson.proof is proof

    def _toggle(self, place: int) -> None:
        proof = self._lesson.proofs[place]
        self._lesson.stop_proof() if self._is_playing(proof) else self._lesson.play_proof(proof)

    def _show_proof(self, card: ProofCard, proof: Proof) -> None:
        notation, nodes, cursor = self._model.context.notation, self._lesson.nodes_of(proof), self._model.cursor
        current = next((index for index, node in enumerate(nodes) if node is cursor), None)
        text = "" if proof.is_told else reasons_text(proof.reasons, notation)
        card.show_line(_PROOF_TITLES[proof.start], notation.line(proof.line), current, self._is_playing(proof), text)

    def _try_again(self) -> None:
        if (prompt := self._lesson.prompt) and prompt.choices:
            self._model.notices.attempt(prompt.choices[0][1])

    def _refresh(self) -> None:
        model, lesson = self._model, self._model.driver
        if not isinstance(lesson, Lesson):
            return
        model.advise("lesson", lesson.position, lesson.marks)
        self._show_heading(lesson)
        verdict = lesson.success if lesson.is_explaining else lesson.telling.verdict
        show_text(self.verdict, say(verdict.text) if verdict else "")
        scheme, is_right = colours(), verdict.is_right if verdict else None
        self.verdict.setStyleSheet(
            f"color: {scheme.accent if is_right is None else (scheme.bad, scheme.good)[is_right]}"
        )
        question, text = ("", self._explanation(lesson)) if lesson.is_explaining else self._asked(lesson)
        show_text(self.question, question)
        show_text(self.text, text)
        proofs = lesson.proofs if lesson.is_explaining else []
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(proofs))
        for card, proof in zip(self.cards, proofs, strict=False):
            self._show_proof(card, proof)
        self._show_buttons(lesson)
        self._announce()

    def _show_heading(self, lesson: Lesson) -> None:
        moment, progress, is_told = lesson.moment, lesson.exercise.progress, lesson.is_explaining
        self.count.setText(say(progress.text) if progress.text else tr("The proof"))
        self.bar.setRange(0, 2 * progress.total)
        self.bar.setValue(2 * progress.done + 1 + is_told)
        for widget in (self.bar, self._previous):
            widget.setVisible(progress.text is not None)
        if self._stage is None:  # All lessons of a tab are about one game.
            self._graph.show_game(lesson.reviewed, None)
        self._graph.set_current(moment.node.ply)
        self._badge.shape = badge_of(moment.node)
        self._badge.update()
        if moment.is_praise and not is_told:  # The move is the answer.
            self.headline.setText(tr("Move {number}", number=required(moment.node.parent).position.number))
        else:
            self.headline.setText(self._model.context.notation.numbered(moment.node.position))
        chances = ""
        if moment.before is not None and moment.after is not None and moment.loss >= 1 and not moment.is_praise:
            before, after = f"{moment.before:.0f}", f"{moment.after:.0f}"
            chances = tr("Winning chances: {before} % → {after} %", before=before, after=after)
        show_text(self.chances, chances)

    def _asked(self, lesson: Lesson) -> tuple[str, str]:
        """Returns the question, and what the drill has to add to it."""
        telling = lesson.telling
        details = "\n".join(one if isinstance(one, str) else say(one) for one in telling.details)
        usual = question_of(lesson.exercise, required(lesson.moment.node.parent).position, self._model.context.notation)
        if telling.question is not WATCHING and say(telling.question) != say(usual):
            return say(telling.question), details
        if lesson.moment.is_praise:
            question = tr("A strong move was played here. Can you find it?")
        else:  # The heading has already named the move.
            question = tr("Can you find a better move?")
        return question, details or tr("Make your move on the board.")

    def _explanation(self, lesson: Lesson) -> str:
        notation, node = self._model.context.notation, lesson.moment.node
        verdict = verdict_text(node, notation, lesson.user)
        if lesson.success and not lesson.moment.is_praise:  # The verdict must not seem to judge the move just found.
            return tr("The game had {move}. {verdict}", move=notation.numbered(node.position), verdict=verdict)
        return verdict

    def _show_buttons(self, lesson: Lesson) -> None:
        is_trying = not lesson.is_explaining
        may_try_again = is_trying and not lesson.is_done and bool(lesson.prompt and lesson.prompt.choices)
        had_keyboard = self.again.hasFocus() or self.go_on.hasFocus()
        self.refutation.setVisible(is_trying and lesson.has_proof)
        self.refutation.setText(tr("Play the line through") if self._model.cursor.children else tr("Back to my move"))
        self.hint.setVisible(is_trying)
        self.hint.setEnabled(lesson.can("play.hint"))
        self.again.setVisible(may_try_again)
        self._back.setVisible(not is_trying and bool(lesson.proofs))
        self._back.setEnabled(lesson.document.cursor is not lesson.played)
        is_last = lesson.exercise.progress.text is None
        self.go_on.setText(tr("Show the answer") if is_trying else tr("Back to the game") if is_last else tr("Next"))
        set_role(self.go_on, "command" if is_trying else "primary")
        if (stage := (lesson, is_trying, may_try_again)) != self._stage:
            self._stage = stage
            required(self.area.verticalScrollBar()).setValue(0)
            if self._model.is_shown and (may_try_again or not is_trying):
                (self.again if may_try_again else self.go_on).setFocus()
            elif had_keyboard:
                self._model.board_wanted.emit()

    def _announce(self) -> None:
        texts = [one.text() for one in (self.headline, self.verdict, self.question, self.text) if one.text()]
        self.area.setAccessibleName(self.headline.text())
        self.area.setAccessibleDescription("\n".join(texts[1:]))
        for text in texts if self._model.is_shown else ():
            if text not in self._announced:
                announce(text)
        self._announced = texts
