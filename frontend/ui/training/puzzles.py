"""The Puzzles section: the user's rating, the themes, and importing more."""

from functools import partial

from PyQt6.QtGui import QShowEvent

from frontend.config.i18n import tr
from frontend.library.places import ARCHIVE_SUFFIXES
from frontend.training.puzzles import puzzle_rating
from frontend.ui.controls import label, plain_label, row
from frontend.ui.dialog import ask_file
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.training.section import Actions, ListCard, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService
from frontend.ui.training.themes import theme_name
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.add_on_offer import AddOnOffer
from frontend.ui.widgets.choices import link_button


class PuzzlesSection(Section):
    is_personal = False

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self.headline, self.start = plain_label(role="headline", wrap=True), self.main_button()
        self.themes = ListCard(label("Choose a theme", role="title"))
        keep(self, self.themes.list.setAccessibleName, "Choose a theme")
        advice = label(
            "Import Lichess's puzzle file, packed or not, or any PGN, EPD or KIF of exercises.", role="muted", wrap=True
        )
        sheet = link_button("Worksheet…", partial(actions.run_command, "training.puzzle_sheet"))
        importing = row(None, link_button("Import puzzles…", self._ask_for_file), sheet, None)
        self.offer = AddOnOffer(service.context.add_ons, "puzzles", can_decline=True)
        self.setLayout(stacked(lead_card((self.headline, advice), (self.start, importing)), self.offer, self.themes))

    def begin(self) -> None:
        self._actions.solve("")

    def showEvent(self, event: QShowEvent | None) -> None:
        """Starts rating unrated puzzles, so that even the first one can be chosen for the user's level."""
        self._notices.attempt(self._service.estimate_puzzles)

    def refresh(self) -> None:
        themes, titles = self._service.puzzles.themes_on_offer(), (tr("Theme"), tr("Puzzles"))
        self.headline.setText(tr("Puzzle rating: {rating}", rating=puzzle_rating(self._service.deck)))
        self.start.setText(tr("Solve puzzles"))
        columns = Column(), Column(f"00000000\n{titles[1]}", True)
        lines = [
            ListLine(columns, (theme_name(theme), str(themes[theme])), partial(self._actions.solve, theme))
            for theme in sorted(themes, key=lambda theme: (bool(theme), theme_name(theme)))
        ]
        self.themes.show_lines(ListLine(columns, titles), lines)

    def _ask_for_file(self) -> None:
        kinds = file_kinds.readable_games(tr("Puzzles"), ".csv", ".epd", *ARCHIVE_SUFFIXES)
        ask_file(self, self._notices, tr("Import puzzles"), kinds, self._service.import_puzzles)
