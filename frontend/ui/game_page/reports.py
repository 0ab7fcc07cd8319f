"""Keeps a tab's notices in step with its driver and its storage, so that none of them is ever out of date."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.paths import opened_folder
from frontend.document.errors import OriginLostError
from frontend.document.storage import SaveState, Storage
from frontend.game_specs import database_of
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Prompt
from frontend.ui.notices import ABOUT_THE_POSITION, Notice, Offer
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.notice_area import NoticeArea

_ENDED_BY_A_MOVE = ("move", "info", "problem", "chat")


class TabReports(QObject):
    save_as_wanted = pyqtSignal()

    def __init__(self, model: TabModel, area: NoticeArea) -> None:
        super().__init__(area)
        self._model = model
        self._area = area
        self._prompt: Prompt | None = None
        self._storage_text = ""
        self._ban: Message | None = None
        self._cursor = model.cursor
        model.changed.connect(self._follow_cursor)
        model.changed.connect(self._show_prompt)
        model.changed.connect(self._show_ban)
        model.storage_changed.connect(self._show_storage)
        model.replaced.connect(self._on_replaced)
        model.moved.connect(self._on_moved)
        model.tree_changed.connect(lambda: model.notices.clear("saved"))
        self._on_replaced()

    @property
    def _storage(self) -> Storage:
        return self._model.document.storage

    def _on_replaced(self) -> None:
        self._storage.saved.connect(self._on_saved)
        self._storage.refused.connect(self._on_refused)
        self._cursor = self._model.cursor
        self._prompt, self._storage_text, self._ban = None, "", None
        self._show_storage()

    def _on_moved(self) -> None:
        self._model.notices.clear(*_ENDED_BY_A_MOVE)
        if self._area.isVisible():
            self._model.context.notices.clear("info", "problem", "resume")

    def _follow_cursor(self) -> None:
        """An error is about the position in which it happened, so it goes when another is shown."""
        if self._cursor is not self._model.cursor:
            self._cursor = self._model.cursor
            self._model.notices.clear(ABOUT_THE_POSITION, "move", "problem")
            if self._area.isVisible():
                self._model.context.notices.clear("problem")

    def _show_prompt(self) -> None:
        driver, notices = self._model.driver, self._model.notices
        prompt = None if self._model.is_prompt_in_pane else driver.prompt
        if prompt is self._prompt and ("prompt" in notices.current) == bool(prompt):
            return
        self._prompt = prompt
        if prompt is None:
            notices.clear("prompt")
            return
        notice = Notice([prompt.message], prompt.is_problem, prompt.choices, driver.dismiss_prompt)
        notices.add("prompt", notice)
        # In an exercise that waits for no move, Enter goes on.
        if not driver.is_live and not driver.can_move and (button := self._area.first_button(notice)):
            button.setFocus()

    def _show_ban(self) -> None:
        """Says why help is off. In the game that bans it, the chat takes over saying so after the first move."""
        model = self._model
        is_own = bool(model.driver.chat and model.is_contest and model.driver.user_sides)
        ban = None if is_own and model.game.root.children else model.no_help
        if ban is not self._ban:
            self._ban = ban
            model.notices.inform(ban, "no help") if ban else model.notices.clear("no help")

    def _show_storage(self) -> None:
        storage, notices = self._storage, self._model.notices
        origin = storage.origin if storage.is_modified else None
        # Each change is in My games within a moment, so the notice stays while later ones are being written.
        is_copied = storage.path and (storage.state is SaveState.SAVED or self._storage_text)
        if storage.problem and storage.is_at_risk:
            text = Message("{problem} Use Game → Save as to keep the game.", problem=storage.problem)
            notice = Notice(
                [text], True, [(mark("Save as…"), self.save_as_wanted.emit), (mark("Try again"), storage.flush)]
            )
        elif origin and is_copied:
            text = Message("Your changes are in My games, but not yet in {file}.", file=origin.path.name)
            if origin.path.is_relative_to(opened_folder()):
                text = Message("Your changes are in My games, but not yet in the library.")
            offer: Offer = mark("Save"), lambda: storage.save_to(origin.path)
            if database_of(origin.path):
                text = Message("Your changes are in My games. Poteza never changes {file}.", file=origin.path.name)
                offer = mark("Save as…"), self.save_as_wanted.emit
            notice = Notice([text], False, [offer], is_optional=True)
        else:
            self._storage_text = ""
            notices.clear("storage")
            return
        if str(text) != self._storage_text:
            self._storage_text = str(text)
            notices.add("storage", notice)

    def _on_saved(self, report: Message) -> None:
        self._model.notices.clear("save")
        if not self._storage.is_modified:
            self._model.notices.inform(report, "saved")

    def _on_refused(self, error: PotezaError) -> None:
        storage = self._storage
        offers: list[Offer] = [(mark("Save as…"), self.save_as_wanted.emit)]
        if isinstance(error, OriginLostError) and (origin := storage.origin):
            offers.insert(0, (mark("Add as a new game"), lambda: storage.save_to(origin.path, as_new_game=True)))
        self._model.notices.problem(error.message, "save", offers)
