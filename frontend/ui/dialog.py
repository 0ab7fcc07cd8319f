"""What all dialogs share."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QMargins, QSize, Qt, QTimer
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QFrame,
    QLayout,
    QPushButton,
    QScrollArea,
    QWidget,
)

from frontend.required import required
from frontend.ui.controls import column, row
from frontend.ui.notices import Notices

_WINDOW_FRAME = QMargins(2, 28, 2, 2)


def room_for(window: QWidget) -> QSize:
    """The largest size at which a window fits on its screen, with its title bar."""
    return required(window.screen()).availableSize().shrunkBy(_WINDOW_FRAME)


class Dialog(QDialog):
    """It always fits the screen. Where its contents cannot, they scroll, and its buttons stay in view."""

    def __init__(self, parent: QWidget | None, title: str, confirm: str | None = None) -> None:
        """With `confirm`, the text of its main button, it can be cancelled; without, it just closes."""
        super().__init__(parent)
        self.setWindowTitle(f"{title} – Poteza")
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Cancel if confirm else standard.Close)
        self.confirm = QPushButton(confirm)
        if confirm:
            self.buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
            self.confirm.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._body = QWidget()
        self._footer = row(self.buttons)
        self._layout = column(self._body, self._footer, margin=12, spacing=10)
        self._layout.setStretch(0, 1)
        self._scrolls = False

    def fill(self, *parts: QWidget | QLayout | None, fits_contents: bool = False) -> None:
        """A dialog that `fits_contents` grows and shrinks as its rows come and go."""
        self._body.setLayout(column(*parts, spacing=8))
        self.setLayout(self._layout)
        if fits_contents:
            self._layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

    def beside_buttons(self, widget: QWidget) -> None:
        self._footer.insertWidget(0, widget, 1)

    def setVisible(self, visible: bool) -> None:
        if visible:
            if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
                size = self.sizeHint().expandedTo(self.minimumSize())
                if self._layout.hasHeightForWidth():
                    size.setHeight(self._layout.totalHeightForWidth(size.width()))
                self.resize(size)
            self._fit_screen()
        super().setVisible(visible)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        QTimer.singleShot(0, self._fit_screen)

    def _fit_screen(self) -> None:
        room, size = room_for(self), self.size()
        needed = self._layout.totalMinimumSize().expandedTo(self.minimumSize())
        if not self._scrolls and needed.boundedTo(room) != needed:
            self._scrolls, area = True, QScrollArea()
            area.setFrameShape(QFrame.Shape.NoFrame)
            area.setWidgetResizable(True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._layout.replaceWidget(self._body, area)
            area.setWidget(self._body)
            self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
            self.setMinimumSize(0, 0)
            self.setMaximumSize(room)
            size = size.expandedTo(needed) + QSize(required(area.verticalScrollBar()).sizeHint().width(), 0)
        if size.boundedTo(room) != self.size():
            self.resize(size.boundedTo(room))


def form() -> QFormLayout:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(7)
    return layout


def ask(dialog: QDialog, notices: Notices, accepted: Callable[[], object] | None = None) -> None:
    """Opens a dialog without an event loop of its own, so that nothing is left waiting on the stack."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if accepted:
        dialog.accepted.connect(lambda: notices.attempt(accepted))
    dialog.open()


def ask_file(
    parent: QWidget,
    notices: Notices,
    title: str,
    kinds: str,
    chosen: Callable[[Path], object],
    save_as: str | None = None,
    replaces: bool = True,
) -> None:
    dialog = QFileDialog(parent.window(), title, filter=kinds)
    if save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")")))
        dialog.selectFile(save_as)
    ask(dialog, notices, lambda: chosen(Path(dialog.selectedFiles()[0])))
