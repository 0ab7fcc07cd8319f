"""The games of one file."""

from collections.abc import Callable

from PyQt6.QtWidgets import QWidget

from frontend.config.atomic import replacing
from frontend.library import requests
from frontend.library.records import Place
from frontend.library.requests import SMALL_FILE_BYTES, Where
from frontend.rules.files import open_source
from frontend.rules.source import Source
from frontend.ui.context import AppContext
from frontend.ui.controls import button, label
from frontend.ui.library.game_list import GameList
from frontend.ui.services.workers import Job
from frontend.ui.widgets.encodings import encoding_box


class FileGames(GameList):
    """A game's id is its number in the file."""

    def __init__(
        self, parent: QWidget | None, context: AppContext, source: Source, board_position: Callable[[], str]
    ) -> None:
        super().__init__(parent, context, source.path.name, board_position)
        self.source = source
        self._job: Job | None = None
        self.encoding = encoding_box(source.file.chosen_encoding)
        self.encoding.activated.connect(lambda: self.notices.attempt(self._reread))
        for place, widget in enumerate((label("Encoding"), self.encoding) if source.file.stamp else (), 1):
            self.footer.insertWidget(place, widget)
        self.footer.addWidget(button("Open in a new tab", self._open_in_new_tab))
        self._load()

    @property
    def is_loading(self) -> bool:
        return self._job is not None

    def source_of(self, place: Place) -> Source:
        return self.source

    def refresh(self) -> None:
        if self.source.file.has_changed():
            self.source = self.source.reopened()
            self._load()

    def discard(self) -> None:
        """Stops the reading of the file, and frees the space of its list."""
        if self._job:
            self._job.cancel()
        if where := self.model.where:
            self.service.ask(self.service, requests.Close(), where=where, topic=str(where.folder))

    def _load(self) -> None:
        self.discard()
        folder, path, file = self.service.new_scratch_path(), self.source.path, self.source.file
        encoding = file.chosen_encoding
        if not (file.stamp and path.is_file()):  # The worker needs a file even for what was pasted or piped.
            path, encoding = folder / "text" / path.name, "utf-8" if file.wide else encoding
            with replacing(path, lock=False) as copy:
                copy.writelines(file.pieces(0))
        self.model.where = Where(folder, path, encoding)
        if path.stat().st_size <= SMALL_FILE_BYTES:
            self.model.ask(requests.ListFile(), lambda answer: None, topic=str(folder))
        else:
            self._job = self.run(requests.ListFile(), lambda answer: None)
            self._job.committed.connect(self.show_changes)
            self._job.ended.connect(self._on_loaded)
        self.apply_filter()

    def _on_loaded(self) -> None:
        self._job = None
        self.show_changes()

    def _open_in_new_tab(self) -> None:
        self.reject()
        self.choose(in_new_tab=True)

    def _reread(self) -> None:
        self.source = open_source(self.source.path, self.encoding.currentData())
        self._load()
