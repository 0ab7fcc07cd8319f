"""Switching the language while the window is open."""

import functools
from collections.abc import Callable

from PyQt6.QtCore import QCoreApplication, QLibraryInfo, QObject, QTranslator, pyqtSignal

from frontend.config import i18n
from frontend.message import mark
from frontend.system_locale import platform_locales

# Qt's own Slovene is old, and lacks some texts of its standard buttons, menus and dialogs. Ours go before it.
_QT_TEXTS = (
    mark("OK"), mark("Cancel"), mark("Close"), mark("Open"), mark("Save"), mark("Yes"), mark("No"), mark("Undo"),
    mark("Redo"), mark("Cut"), mark("Copy"), mark("Paste"), mark("Delete"), mark("Select All"), mark("Step up"),
    mark("Step down"), mark("Look in:"), mark("File name:"), mark("Files of type:"), mark("Directory:"),
    mark("Choose"), mark("Name"), mark("Size"), mark("Type"), mark("Date Modified"), mark("Computer"), mark("Folder"),
    mark("File"), mark("Directories"), mark("Back"), mark("Forward"), mark("Parent Directory"), mark("New Folder"),
    mark("Create New Folder"), mark("List View"), mark("Detail View"), mark("Rename"), mark("Show hidden files"),
    mark("%1 already exists.\nDo you want to replace it?"),
    mark("%1\nFile not found.\nPlease verify the correct file name was given."), mark("Basic colors"),
    mark("Custom colors"), mark("Add to Custom Colors"), mark("Pick Screen Color"), mark("Hue:"), mark("Sat:"),
    mark("Val:"), mark("Red:"), mark("Green:"), mark("Blue:"), mark("Left"), mark("Right"), mark("Up"), mark("Down"),
    mark("Space"),
)  # fmt: skip


class _Translator(QTranslator):
    changed = pyqtSignal()

    def isEmpty(self) -> bool:
        return False

    def translate(self, context: str | None, source: str | None, hint: str | None = None, n: int = -1) -> str:
        text = (source or "").replace("&", "")
        return i18n.lookup(text) if text in _QT_TEXTS else None  # type: ignore[return-value]  # None is "no translation"


@functools.cache
def _translator() -> _Translator:
    return _Translator(QCoreApplication.instance())


@functools.cache
def _qts_own() -> QTranslator:
    return QTranslator(QCoreApplication.instance())


def switch_to(choice: str) -> None:
    code = i18n.resolve(choice, platform_locales())
    i18n.set_language(code)
    for translator in (_qts_own(), _translator()):
        QCoreApplication.removeTranslator(translator)
    if code != i18n.ENGLISH:
        if _qts_own().load(f"qt_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
            QCoreApplication.installTranslator(_qts_own())
        QCoreApplication.installTranslator(_translator())
    _translator().changed.emit()


class _Follower(QObject):
    def __init__(self, owner: QObject, apply: Callable[[], object]) -> None:
        super().__init__(owner)
        self._apply = apply
        _translator().changed.connect(self._on_change)

    def _on_change(self) -> None:
        self._apply()


def follow(owner: QObject, apply: Callable[[], object]) -> None:
    """Calls `apply` now, and after each change of language for as long as `owner` lives."""
    _Follower(owner, apply)
    apply()


def keep(owner: QObject, setter: Callable[[str], object], text: str) -> None:
    """Keeps one text translated."""
    follow(owner, lambda: setter(i18n.tr(text)))
