"""Deleting, moving and tagging the selected games of a file's list, and undoing that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QSpinBox

from frontend.config.i18n import tr
from frontend.jobs.requests import Request
from frontend.library import requests
from frontend.library.records import Order
from frontend.library.requests import FileChange, FileChanged, Selection
from frontend.message import Message, mark
from frontend.ui.controls import add_row
from frontend.ui.dialog import Dialog, ask, form
from frontend.ui.library.game_menu import CHANGING, REMOVING, GameEntry

_MOST_UNDONE = 20
_MOST_BACKUP_BYTES = 2**30
_QUICK_BYTES = 2**21
"""A file of up to this size is rearranged sooner than a new process can start."""


class _Done(NamedTuple):
    backup: Path
    size: int
    stamp_before: str
    stamp_after: str
    is_of_tags: bool


class FileChanges:
    def __init__(self, games: Any) -> None:
        """`games` is the `FileGames` that owns this."""
        self._games = games
        self._done: list[_Done] = []
        self.is_busy = False

        def is_in_order(_: object) -> bool:
            return self._is_whole and games.model.order == (Order.NUMBER, False)

        def is_sorted(_: object) -> bool:
            return self._is_whole and games.model.order != (Order.NUMBER, False)

        games.add_entries(
            GameEntry(mark("Move up"), lambda _: self._move(self._first - 1), CHANGING, is_in_order, "Alt+Up"),
            GameEntry(mark("Move down"), lambda _: self._move(self._first + 1), CHANGING, is_in_order, "Alt+Down"),
            GameEntry(mark("Move to…"), lambda _: self._ask_for_place(), CHANGING, is_in_order),
            GameEntry(mark("Put the file in this order"), lambda _: self._sort(), CHANGING, is_sorted),
            GameEntry(mark("Delete"), lambda _: self._delete(), REMOVING, lambda _: games.can_change, "Del"),
        )
        QShortcut(QKeySequence.StandardKey.Undo, games.table, self.undo, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def _is_whole(self) -> bool:
        return bool(self._games.can_change and self._games.model.rowCount() == self._games.total)

    @property
    def _first(self) -> int:
        return int(self._games.selected_ranges()[0].start + 1)

    @property
    def _last_place(self) -> int:
        return int(self._games.total - self._games.selected_count + 1)

    def set_tags(self, selection: Selection, tags: dict[str, str]) -> None:
        self._change(FileChange("tags", tags=tags), mark("Games whose tags were changed: {count}"), None, selection)

    def undo(self) -> None:
        def done(answer: FileChanged) -> None:
            self._done.pop()
            if self._done and self._done[-1].stamp_after == last.stamp_before:
                self._done[-1] = self._done[-1]._replace(stamp_after=answer.stamp)
            self._games.show_rewritten(None, last.is_of_tags)
            self._games.news.inform(Message("The change to the file has been undone."), "job")

        if self._done and not self.is_busy:
            last = self._done[-1]
            self._send(requests.RestoreFile(last.stamp_after, last.backup), done, last.size <= _QUICK_BYTES)

    def _delete(self) -> None:
        self._games.with_selected(partial(self._change, FileChange("delete"), mark("Games deleted: {count}"), None))

    def _move(self, first: int) -> None:
        games = self._games
        rows = range(first - 1, first - 1 + games.selected_count)
        if 1 <= first <= self._last_place and [rows] != games.selected_ranges():
            games.with_selected(partial(self._change, FileChange("move", first), mark("Games moved: {count}"), rows))

    def _ask_for_place(self) -> None:
        dialog, fields, number = Dialog(self._games, tr("Move the games"), tr("Move them")), form(), QSpinBox()
        number.setRange(1, self._last_place)
        number.setValue(self._first)
        add_row(fields, "New number", number)
        dialog.fill(fields, fits_contents=True)
        number.setFocus()
        number.selectAll()
        ask(dialog, self._games.notices, lambda: self._move(number.value()))

    def _sort(self) -> None:
        change = partial(self._change, FileChange("sort"), mark("The file now has the order of the list."), range(1))
        self._games.with_rows([range(self._games.total)], change)

    def _change(self, change: FileChange, report: str, rows: range | None, selection: Selection) -> None:
        """`rows` are those to select afterwards."""
        games, stamp = self._games, self._games.source.file.stamp
        if self.is_busy or stamp is None:
            return
        backup, size, is_of_tags = games.service.new_scratch_path(), stamp[1], change.kind == "tags"

        def done(answer: FileChanged) -> None:
            self._done.append(_Done(backup, size, str(stamp), answer.stamp, is_of_tags))
            while len(self._done) > max(1, min(_MOST_UNDONE, _MOST_BACKUP_BYTES // max(size, 1))):
                self._done.pop(0).backup.unlink(missing_ok=True)
            games.show_rewritten(rows, is_of_tags)
            games.news.inform(Message(report, count=answer.count_changed), "job", [(mark("Undo"), self.undo)])

        request = requests.ChangeFile(change, selection.file, str(stamp), backup)
        self._send(request, done, size <= _QUICK_BYTES and not is_of_tags)

    def _send(self, request: Request[FileChanged], done: Callable[[FileChanged], object], is_quick: bool) -> None:
        games, self.is_busy = self._games, True

        def end() -> None:
            self.is_busy = False

        def answered(answer: FileChanged) -> None:
            end()
            done(answer)

        def failed(problem: Message) -> None:
            end()
            games.news.problem(problem)
            games.notices.attempt(games.look_again)

        if is_quick:
            games.service.ask(games, request, answered, failed, games.model.where)
        else:
            games.run(request, answered, can_cancel=False).ended.connect(end)
