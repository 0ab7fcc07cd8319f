"""The keys that ask about the game, and the switches for speech. The rest is loaded once somebody listens."""

import functools
from typing import TYPE_CHECKING

from frontend.config import settings as keys
from frontend.config.i18n import say, tr, typed_letters
from frontend.message import Message, mark
from frontend.ui import places
from frontend.ui.access.detection import ReaderWatch
from frontend.ui.announcing import announce
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Notice
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.ui.access.speaker import Speaker

_MENU = places.PAGES._replace(submenu=mark("Accessibility"))


class AccessCommands(Feature):
    name = "access"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        command, place = self.command, _MENU
        command("access.next_area", "Go to the next area", lambda: self._go_to_area(1), "F6", place=place)
        command(
            "access.previous_area", "Go to the previous area", lambda: self._go_to_area(-1), "Shift+F6", place=place
        )
        command("access.pieces", "List the pieces", self._list_pieces, "F7", place=place)
        command("access.square", "Describe the cursor's square", self._describe_square, "Shift+F7", place=place)
        command("access.clocks", "Tell the time left", self._tell_clocks, "F8", place=place)
        command("access.move", "Describe the last move", self._describe_move, "F9", place=place)
        command(
            "access.moves",
            "Read the moves so far",
            self._read_moves,
            "Shift+F9",
            place=place,
        )
        self.switch("access.speak", "Speak moves and messages", keys.SPEAK, "Shift+F8", place=place)
        self.switch("access.announce", "Always announce to a screen reader", keys.ANNOUNCE, place=place)
        self._speaks = self._announces = False
        self.context.settings_changed.connect(self._follow_settings)
        self._follow_settings()
        watch = ReaderWatch(self.window)
        watch.found.connect(self._use_reader)
        watch.start()

    @functools.cached_property
    def speaker(self) -> "Speaker":
        from frontend.ui.access.narrator import Narrator
        from frontend.ui.access.speaker import Speaker

        def narrate(tab: GameTab) -> None:
            Narrator(tab)

        self.tabs.for_each(narrate)
        self._page = self.tabs.page
        self.tabs.changed.connect(self._name_page)
        return Speaker(self.window, self.notices, self._in_words)

    def _name_page(self) -> None:
        """Announces the page that the user has turned to. A game's narrator does that for its own tab."""
        if self._page is not self.tabs.page:
            self._page = self.tabs.page
            if not isinstance(self._page, GameTab):
                announce(self._page.title)

    def _in_words(self, text: str) -> str:
        return self.rules.spell_out(text, typed_letters(self.rules.piece_letters), say)

    def _follow_settings(self) -> None:
        if self._announces != self.settings[keys.ANNOUNCE]:
            self._announces = not self._announces
            if self._announces:
                self._use_reader()
        if self._speaks != self.settings[keys.SPEAK]:
            self._speaks = not self._speaks
            self.speaker.use_voice(self._speaks)
            if self.speaker.voice:
                announce(tr("Speech is on."))

    def _use_reader(self) -> None:
        self.notices.attempt(self.speaker.use_reader)

    def _get_heard(self) -> None:
        """Whoever asks a question may have a screen reader that was not found."""
        if not self.speaker.voice:
            self._use_reader()

    def _answer(self, *texts: str) -> None:
        """Shows an answer as a notice, which is announced like any other."""
        from frontend.ui.access.narrator import ANSWER

        self._get_heard()
        self.model.notices.add(ANSWER, Notice([Message("{problem}", problem=one) for one in texts], False))

    def _go_to_area(self, step: int) -> None:
        from frontend.ui.access.areas import focus_next_area

        focus_next_area(self.tab, step)

    def _list_pieces(self) -> None:
        from frontend.text.speech import pieces_text
        from frontend.ui.access.descriptions import sides_from_below

        self._answer(*(pieces_text(self.driver.position, side) for side in sides_from_below(self.model)))

    def _describe_square(self) -> None:
        from frontend.text.speech import square_text

        if (square := self.tab.board.squares.cursor) is None:
            self._answer(tr("Press Ctrl+B first, and move the cursor to a square."))
        elif square in self.rules.grid.hands or self.model.no_help:
            self._answer(self.tab.board.squares.widgets[square].accessibleName())
        else:
            self._answer(square_text(self.driver.position, square))

    def _tell_clocks(self) -> None:
        from frontend.ui.access.descriptions import clocks_text

        self._answer(clocks_text(self.model))

    def _describe_move(self) -> None:
        from frontend.ui.access.descriptions import move_with_notes, state_text

        self._answer(move_with_notes(self.model), state_text(self.model))

    def _read_moves(self) -> None:
        """Announces the moves without a notice, since the notation shows them already."""
        from frontend.ui.access.descriptions import line_text

        self._get_heard()
        announce(line_text(self.model.cursor))
