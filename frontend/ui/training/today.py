"""The Today section: what is due, where the cards come from, and what the next weeks bring."""

from functools import partial

from PyQt6.QtWidgets import QFrame

from frontend.config import settings as keys
from frontend.config.i18n import say, tr, tr_n
from frontend.message import mark
from frontend.training import ration
from frontend.training.cards import KIND_NAMES, Card, Kind
from frontend.training.deck import Counts, Deck
from frontend.training.endgames import ENDGAME_OF
from frontend.training.puzzles import puzzle_rating
from frontend.ui.controls import add_row, check_box, column, label, number_box, plain_label, row
from frontend.ui.dialog import form
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.training.progress import titled
from frontend.ui.training.section import GAP, MOST_LISTED, PADDING, Actions, ListCard, Section, lead_card
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.choices import link_button
from frontend.ui.widgets.plots import BarPlot

_MORE_CARDS = 10
_DAYS_AHEAD = 21
_TALLEST_PLOT = 240
_LINK_PADDING = 4
_SOURCES = {
    Kind.REPERTOIRE: ("repertoire", mark("Repertoire and gaps")),
    Kind.MISTAKE: ("mistakes", mark("Find my mistakes")),
    Kind.PUZZLE: ("puzzles", mark("Choose a theme")),
    Kind.ENDGAME: ("endgames", mark("Choose an endgame")),
}


def _kind_name(deck: Deck, kind: Kind) -> str:
    return tr("Mistakes") if deck.person else tr(KIND_NAMES[kind])


class _Source(QFrame):
    """One kind of card, with its figures and a link to its section."""

    def __init__(self, kind: Kind, actions: Actions) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._kind, (section, text) = kind, _SOURCES[kind]
        self.name, self.state = plain_label(role="title"), plain_label(role="muted", wrap=True)
        to_section = link_button(text, partial(actions.show_section, section))
        for words in (self.name, self.state):
            words.setIndent(_LINK_PADDING)
        self.setLayout(
            column(self.name, self.state, None, row(to_section, None), margin=PADDING - _LINK_PADDING, spacing=2)
        )

    def refresh(self, deck: Deck, counts: Counts) -> None:
        kind, total = self._kind, deck.count(self._kind)
        if total:
            state = tr("To repeat today: {due} of {total}", due=counts.due[kind], total=total)
        elif kind is Kind.REPERTOIRE:
            state = tr("Learn the openings that you play.")
        elif kind is Kind.MISTAKE:
            state = tr("Learn from your own games.")
        elif kind is Kind.ENDGAME:
            state = tr("Play the basic endings out.")
        else:
            state = tr("Your puzzle rating is {rating}.", rating=puzzle_rating(deck))
        self.name.setText(_kind_name(deck, kind))
        self.state.setText(state)


class TodaySection(Section):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self._has_cards = False
        self.headline, self.details = plain_label(role="headline", wrap=True), plain_label(role="muted", wrap=True)
        self.start, self.more = self.main_button(), link_button("Learn more new cards today", self._learn_more)
        self.sources = {kind: _Source(kind, actions) for kind in Kind}
        self._sources = QFrame()
        self._sources.setLayout(sources := row(spacing=GAP))
        for source in self.sources.values():
            sources.addWidget(source, 1)
        self.suspended = ListCard(label("Suspended cards. Click one to take it up again.", role="strong", wrap=True))
        keep(self, self.suspended.list.setAccessibleName, "Suspended cards. Click one to take it up again.")
        self.plan = ListCard(label("New today", role="strong"))
        keep(self, self.plan.list.setAccessibleName, "New today")
        self.limit = number_box(0, 1000, service.context.settings[keys.NEW_CARDS])
        self.limit.valueChanged.connect(self._set_limit)
        add_row(limit := form(), "New cards a day", self.limit)
        self.plot = BarPlot(mark("No card comes back in the next three weeks."), is_upright=True)
        self._weeks = weeks = titled(mark("Cards due, by day"), self.plot, limit)
        weeks.setMaximumHeight(_TALLEST_PLOT)
        self.daily = check_box("Add new puzzles and endgames each day")
        self.daily.clicked.connect(self._set_daily)
        lead = lead_card((self.headline, self.details, self.daily), (self.start, row(None, self.more, None)))
        self.setLayout(layout := column(lead, self._sources, self.plan, self.suspended, weeks, None, spacing=GAP))
        layout.setStretchFactor(weeks, 1000)

    def begin(self) -> None:
        self._actions.train() if self._has_cards else self._actions.solve("")

    def refresh(self) -> None:
        deck = self._service.shown_deck
        counts = deck.counts()
        daily = ration.ration_of(deck, self._service.context.settings[keys.NEW_GAME])
        self._has_cards = bool(total := counts.today + daily.size)
        self.daily.setChecked(ration.is_wanted(deck))
        self.daily.setVisible(not deck.person)
        if total:
            due = counts.today - counts.new
            mix = tr(
                "Puzzles at your level: {puzzles}. Endgames to play out: {endgames}.",
                puzzles=daily.puzzles,
                endgames=len(daily.endgames),
            )
            self.headline.setText(tr_n("{count} card today", "{count} cards today", total))
            self.details.setText(tr("To repeat: {due}. New: {new}.", due=due, new=total - due) if counts.today else mix)
        else:
            self.headline.setText(tr("Nothing is due today"))
            first_steps = tr("Add a repertoire or find your mistakes, and their cards will come here.")
            self.details.setText(tr("Each card comes back before you forget it.") if deck.has_cards() else first_steps)
        self.start.setText(tr("Start") if total else tr("Solve puzzles"))
        self.more.setVisible(counts.waiting > 0 and not counts.new)
        self._sources.setVisible(not deck.person)
        for source in self.sources.values():
            source.refresh(deck, counts)
        self._show_plan(daily)
        self.limit.setValue(self._service.context.settings[keys.NEW_CARDS])
        self._weeks.setVisible(deck.has_cards())
        days = deck.due_by_day(_DAYS_AHEAD)
        self.plot.plot([("" if day % 7 else f"+{day}" if day else tr("Today"), due) for day, due in enumerate(days)])
        columns = Column("0" * 14), Column()
        lines = [
            ListLine(columns, (_kind_name(deck, one.kind), self._answers(one)), partial(self._resume, one.key))
            for one in deck.suspended(MOST_LISTED)
        ]
        self.suspended.show_lines(ListLine(columns, (tr("Card"), tr("Move"))), lines)
        self.suspended.setVisible(bool(lines))

    def _show_plan(self, daily: ration.Ration) -> None:
        """Lists the day's new puzzles and endgames. A click begins with that one."""
        columns, actions = (Column(), Column()), self._actions
        puzzles = tr("Puzzles at your level: {puzzles}", puzzles=daily.puzzles), tr("Find the best move.")
        lines = [ListLine(columns, puzzles, partial(actions.solve, ""))] * bool(daily.puzzles)
        lines += [
            ListLine(columns, (tr(one.title), say(one.task)), partial(actions.play_endgame, one))
            for one in daily.endgames
        ]
        self.plan.show_lines(ListLine(columns, (tr("Exercise"), tr("Goal"))), lines)
        self.plan.setVisible(bool(lines))

    def _answers(self, card: Card) -> str:
        if card.kind is Kind.ENDGAME:
            return tr(ENDGAME_OF[card.details["name"]].title)
        return ", ".join(self._service.context.notation.numbered(card.position.after(move)) for move in card.answers)

    def _resume(self, key: str) -> None:
        self._notices.attempt(lambda: self._service.shown_deck.suspend(key, False))
        self._service.changed.emit()

    def _learn_more(self) -> None:
        self._notices.attempt(lambda: self._service.shown_deck.allow_more(_MORE_CARDS))
        self._actions.train()

    def _set_daily(self) -> None:
        self._notices.attempt(lambda: ration.set_wanted(self._service.deck, self.daily.isChecked()))
        self._service.changed.emit()

    def _set_limit(self) -> None:
        if (limit := round(self.limit.value())) != (settings := self._service.context.settings)[keys.NEW_CARDS]:
            settings[keys.NEW_CARDS] = limit
