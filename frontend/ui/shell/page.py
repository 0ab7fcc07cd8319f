"""What a tab shows. A game is one kind of page, and the library is another."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.config.tab_list import Fields


class Page(QWidget):
    changed = pyqtSignal()
    """Emitted when anything changes that the commands, the title or the record may depend on."""

    kind = ""
    """The name under which `PageSet.register` knows how to open such a page again. Games have none."""

    @property
    def title(self) -> str:
        """Returns the text of the page's tab, in the user's language."""
        raise NotImplementedError

    @property
    def tip(self) -> str:
        """Returns a second line for the tab's tooltip, such as a file's path."""
        return ""

    @property
    def window_title(self) -> str:
        """Returns what the window's title says before "Poteza". `[*]` stands for the mark of unsaved changes."""
        return self.title

    @property
    def is_modified(self) -> bool:
        return False

    @property
    def section(self) -> str:
        """Returns the id of the rail's command that is lit while this page is shown."""
        return ""

    @property
    def is_unused(self) -> bool:
        """Whether the page holds nothing that is worth opening again after it has been closed."""
        return False

    @property
    def is_as_at_first_start(self) -> bool:
        """Whether a window that has only this page need not remember it."""
        return False

    def record(self) -> Fields:
        """Returns the JSON values from which the page can be opened again as it is."""
        return {}

    def set_shown(self, is_shown: bool) -> None:
        """Is called when the page's tab becomes the current one, and when it stops being that."""

    def require_stored(self) -> None:
        """Raises a `PotezaError` if closing the page now would lose something."""

    def release(self, is_for_good: bool) -> None:
        """Stops the page's work. It is for good if the user closes the tab, and not just the window."""
