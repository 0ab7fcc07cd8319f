"""Choosing Pogon's strength and its pace."""

from typing import Any

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.config.settings import SeatSettings, Setting, Settings
from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING, RATING_STEP
from frontend.play.own_rating import matching_rating
from frontend.text.strength import rating_text
from frontend.ui.controls import check_box, column, combo_box, label, row, select
from frontend.ui.play.choices import playable_strength


def matching_text(settings: Settings, family: str, elo_range: tuple[int, int]) -> str:
    rating = matching_rating(settings, family, elo_range)
    if rating == matching_rating(settings, family, (0, 10_000)):
        return tr("Match my strength ({rating})", rating=rating_text(rating, family))
    return tr("Nearest to my strength ({rating})", rating=rating_text(rating, family))


def pogons_strengths(settings: Settings, family: str, chosen: str) -> list[tuple[str, str]]:
    steps = range(LOWEST_RATING, HIGHEST_RATING + 1, RATING_STEP)
    ratings = sorted({*steps, int(chosen)}) if chosen.isdigit() else steps
    return [
        (matching_text(settings, family, (LOWEST_RATING, HIGHEST_RATING)), "match"),
        *((f"Elo {rating_text(rating, family)}", str(rating)) for rating in ratings),
        (tr("Full strength"), "full"),
    ]


class PaceRow(QWidget):
    """Stands below Pogon's strengths. It offers a person's pace, and says what the ratings mean."""

    def __init__(self, has_human_pace: bool) -> None:
        super().__init__()
        self.box = check_box("Thinks as long as a person", has_human_pace)
        self.scale = label("Ratings as in Lichess rapid", role="muted")
        self.setLayout(row(self.box, None, self.scale))

    def follow(self, family: str, strength: str) -> None:
        self.box.setEnabled(strength != "full")
        self.scale.setVisible(family == "chess")


class PogonPicker(QWidget):
    """Offers the strength and the pace in a game that only Pogon can play."""

    def __init__(self, settings: Settings, has_human_pace: bool) -> None:
        super().__init__()
        self._settings = settings
        self._family = ""
        self.strength, self.pace = combo_box([]), PaceRow(has_human_pace)
        self.strength.setAccessibleName(tr("Strength"))
        self.strength.currentIndexChanged.connect(lambda: self.pace.follow(self._family, self.strength.currentData()))
        self.setLayout(column(self.strength, self.pace, spacing=4))
        self.setFocusProxy(self.strength)

    def offer(self, family: str, strength: str) -> None:
        """Lists the strengths, and chooses the one that is nearest to `strength`."""
        self._family, strength = family, playable_strength(strength)
        self.strength.clear()
        for text, value in pogons_strengths(self._settings, family, strength):
            self.strength.addItem(text, value)
        select(self.strength, strength)

    def choices(self, own: SeatSettings) -> dict[Setting[Any], Any]:
        return {own.strength: self.strength.currentData(), own.human_pace: self.pace.box.isChecked()}
