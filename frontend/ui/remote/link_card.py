"""The invitation to a hosted game. It stands in the place of the notation until a guest has come."""

from functools import partial

import segno
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import QApplication, QBoxLayout, QLineEdit, QSizePolicy, QWidget

from frontend.config.i18n import tr
from frontend.message import Message
from frontend.remote.link import Invitation, remote_of
from frontend.required import required
from frontend.ui.controls import button, column, combo_box, label, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.tab_model import TabModel

_QUIET_MODULES = 3
_LARGEST_CODE = 260
_ROOMY_HEIGHT = 300


class QrCode(QWidget):
    """The QR code is black on white in any colour scheme, since cameras expect that."""

    def __init__(self) -> None:
        super().__init__()
        self._image = QImage()
        self.setMinimumSize(70, 70)
        self.setMaximumHeight(_LARGEST_CODE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        keep(self, self.setAccessibleName, "QR code of the link")

    def set_text(self, text: str) -> None:
        rows = [list(one) for one in segno.make_qr(text).matrix_iter(border=_QUIET_MODULES)]
        self._image = QImage(len(rows), len(rows), QImage.Format.Format_RGB32)
        for y, modules in enumerate(rows):
            for x, is_dark in enumerate(modules):
                self._image.setPixelColor(x, y, QColor("black" if is_dark else "white"))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        """A module is a whole number of device pixels, so that the code is sharp."""
        ratio, modules = self.devicePixelRatioF(), self._image.width() or 1
        side = max(1, min(self.width(), self.height()) * ratio // modules) * modules / ratio
        QPainter(self).drawImage(
            QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side), self._image
        )


def copy_link(model: TabModel, link: str, news: Message | None = None) -> None:
    required(QApplication.clipboard()).setText(link)
    model.notices.inform(news or Message("The link has been copied."))


class LinkCard(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._invitation = Invitation((), ())
        self.qr, self.link, self.code = QrCode(), QLineEdit(), plain_label(role="strong")
        self.link.setReadOnly(True)
        keep(self, self.link.setAccessibleName, "Link")
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.address = combo_box([])
        keep(self, self.address.setAccessibleName, "This computer's address")
        keep(self, self.address.setToolTip, "This computer's address")
        self.address.activated.connect(self._choose)
        self._advice = label(
            "Send your friend the link, or let them scan it. It opens in Poteza or in any browser.", wrap=True
        )
        self._code_title = plain_label(role="muted")
        for text in (self._advice, self._code_title, self.code):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        copy = button("Copy", lambda: copy_link(model, self.link.text()))
        self._link_row = row(self.link, copy)
        words = column(self._link_row, self.address, self._code_title, self.code, spacing=4)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._middle = column(self.qr, words)
        self._middle.setStretch(0, 100)
        layout = column(None, self._advice, self._middle, None, margin=8)
        layout.setStretch(2, 100)
        self.setLayout(layout)
        self.setMinimumSize(1, 1)
        model.changed.connect(self._refresh)
        follow(self, lambda: self._code_title.setText(tr("Short code")))
        self._refresh()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """In a low window the QR code stands beside the link."""
        is_roomy, direction = self.height() >= _ROOMY_HEIGHT, QBoxLayout.Direction
        self._middle.setDirection(direction.TopToBottom if is_roomy else direction.LeftToRight)
        self._middle.setStretch(1, 0 if is_roomy else 110)
        self.qr.setMaximumHeight(min(_LARGEST_CODE, self.height() - 170) if is_roomy else _LARGEST_CODE)
        self._link_row.setDirection(direction.LeftToRight if is_roomy else direction.TopToBottom)

    def _refresh(self) -> None:
        remote = remote_of(self._model.driver)
        if remote and remote.invitation and remote.invitation != self._invitation:
            self._invitation = invitation = remote.invitation
            self.address.clear()
            self.address.addItems(link.split("/")[2].rpartition(":")[0] for link in invitation.links)
            self.address.setVisible(self.address.count() > 1)
            self._show_link()

    def _choose(self, index: int) -> None:
        self._model.notices.attempt(partial(required(self._invitation.choose), index))
        self._show_link()

    def _show_link(self) -> None:
        index = self._invitation.chosen
        link, code = self._invitation.links[index], self._invitation.codes[index]
        self.address.setCurrentIndex(index)
        self.qr.set_text(link)
        self.link.setText(link)
        self.link.setCursorPosition(0)
        self.code.setText(code)
        self._code_title.setVisible(bool(code))
