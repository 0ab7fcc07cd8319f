"""Worksheets of a player's mistakes and of puzzles."""

import random
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.engines.timers import single_shot_timer
from frontend.game_specs import SPEC_OF
from frontend.message import mark
from frontend.text.words import words_of
from frontend.training import worksheets
from frontend.training.deck import Deck
from frontend.ui.controls import button, combo_box, number_box, plain_label, row
from frontend.ui.printing.dialog import PrintDialog
from frontend.ui.printing.material import Material
from frontend.ui.training.service import TrainingService
from frontend.ui.training.themes import theme_name

_USUAL_COUNT, _MOST = 6, 120
_HIGHEST_RATING = 4000
_TYPING_MS = 200


def _material(topic: str = "") -> Material:
    title = f"{tr('Worksheet')}: {topic}" if topic else tr("Worksheet")
    return Material(Path("-".join(words_of(title)) + ".pdf"), title)


class MistakeSheet(PrintDialog):
    def __init__(self, window: QWidget, service: TrainingService, deck: Deck) -> None:
        self._deck, self._cards, self._first = deck, worksheets.mistakes_of(deck), 0
        self.count = number_box(1, max(1, min(_MOST, len(self._cards))), _USUAL_COUNT)
        self.others = button("Others", self._take_others)
        rows = [(mark("Exercises"), row(self.count, self.others))]
        super().__init__(window, service.context, _material(deck.person), True, rows)
        self.count.valueChanged.connect(lambda: service.context.notices.attempt(self._choose))
        self._choose()

    def why_empty(self) -> str:
        return tr("No mistakes have been found yet.")

    def _take_others(self) -> None:
        self._first = (self._first + int(self.count.value())) % len(self._cards)
        self._context.notices.attempt(self._choose)

    def _choose(self) -> None:
        cards = (self._cards[self._first :] + self._cards[: self._first])[: int(self.count.value())]
        problems = [worksheets.mistake_problem(self._deck, card, self._context.notation) for card in cards]
        self.others.setEnabled(len(cards) < len(self._cards))
        self.set_material(_material(self._deck.person)._replace(problems=problems))


class PuzzleSheet(PrintDialog):
    def __init__(self, window: QWidget, service: TrainingService) -> None:
        self._puzzles, self._rng = service.puzzles, random.Random()
        self._family = SPEC_OF[service.context.settings[keys.NEW_GAME]].family.name
        themes = sorted(self._puzzles.themes_on_offer(), key=lambda theme: (bool(theme), theme_name(theme)))
        self.theme = combo_box((theme_name(theme), theme) for theme in themes)
        self.theme.setMaxVisibleItems(20)
        self.lowest, self.highest = (number_box(0, _HIGHEST_RATING, rating) for rating in (0, 1800))
        self.highest.setAccessibleName(tr("Highest rating"))
        self.count, self.others = number_box(1, _MOST, _USUAL_COUNT), button("Others", self._choose_soon)
        ratings = row(self.lowest, plain_label("–"), self.highest)
        rows = [(mark("Rating"), ratings), (mark("Exercises"), row(self.count, self.others))]
        super().__init__(window, service.context, _material(), True, [(mark("Theme"), self.theme), *rows])
        self._timer = single_shot_timer(self, lambda: service.context.notices.attempt(self._choose))
        self.theme.currentIndexChanged.connect(self._choose_soon)
        for box in (self.lowest, self.highest, self.count):
            box.valueChanged.connect(self._choose_soon)
        for box in (self.lowest, self.highest):
            box.setSingleStep(100)
            ratings.setStretchFactor(box, 1)
        self._choose()

    def why_empty(self) -> str:
        return tr("No puzzle of this theme has such a rating. Widen the range, or import more puzzles.")

    def _choose_soon(self) -> None:
        self._timer.start(_TYPING_MS)

    def _choose(self) -> None:
        """A sheet is of one game, which is the user's own if the theme has puzzles of both."""
        theme, count = self.theme.currentData(), int(self.count.value())
        low, high = sorted(int(box.value()) for box in (self.lowest, self.highest))
        found = self._puzzles.sample(theme, low, high, count, self._rng)
        own = [one for one in found if SPEC_OF[one.game].family.name == self._family]
        problems = [worksheets.puzzle_problem(one) for one in worksheets.draw_puzzles(own or found, count, self._rng)]
        self.set_material(_material(theme and theme_name(theme))._replace(problems=problems))
