"""Play a friend, and Join a friend."""

import random

from PyQt6.QtWidgets import QApplication, QLineEdit, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.remote.lan.hosting import HostTerms
from frontend.remote.lan.invitation import Address, fault_of_link, find_invitation, read_invitation
from frontend.remote.lan.messages import LONGEST_NAME
from frontend.required import required
from frontend.rules import GAMES
from frontend.ui.controls import add_row, combo_box, label, number_box, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.play.choices import shared_control
from frontend.ui.play.clock_picker import ClockPicker
from frontend.ui.play.game_choice import GameChoice, list_handicaps
from frontend.ui.remote.chat_panel import limit_length


def _name_field(settings: Settings) -> QLineEdit:
    field = QLineEdit(settings[keys.REMOTE_NAME] or settings[keys.NEW_PLAYER.name])
    limit_length(field, LONGEST_NAME)
    return field


class HostDialog(Dialog):
    def __init__(self, parent: QWidget, settings: Settings, shown: Rules) -> None:
        super().__init__(parent, tr("Play a friend"), tr("Invite"))
        self._settings, self._rules = settings, shown
        self._choice = GameChoice(shown.name if shown.family != GAMES[0] else settings[keys.NEW_GAME])
        self.game, self.handicap, self.name = self._choice.combo, combo_box([]), _name_field(settings)
        self.handicap.setAccessibleName(tr("Handicap"))
        self.side = combo_box([("", Side.FIRST), ("", Side.SECOND), (tr("Random"), None)], None)
        self.port = number_box(0, 65_535, settings[keys.REMOTE_PORT], zero=mark("Any free port"))
        rows = form()
        add_row(rows, "Your name", self.name)
        add_row(rows, "Game", row(self.game, self.handicap))
        add_row(rows, "Your side", self.side)
        self.clocks = ClockPicker(settings, rows, has_odds=False)
        add_row(rows, "Port", self.port)
        advice = label(
            "Your friend must be on the same network, and needs only a browser. The game is encrypted.",
            role="muted",
            wrap=True,
        )
        self.fill(rows, advice, self._choice.problem, fits_contents=True)
        self.buttons.setMinimumWidth(460)
        self.accepted.connect(self._remember)
        self.game.currentIndexChanged.connect(self._on_game)
        self._on_game()

    def terms(self) -> HostTerms:
        handicap, side = self._rules.handicaps.get(self.handicap.currentData()), self.side.currentData()
        return HostTerms(
            self._rules.read_position(handicap) if handicap else self._rules.start(),
            random.choice(list(Side)) if side is None else Side(side),
            shared_control(self.clocks.choices().__getitem__, self._rules),
            self.name.text(),
            self._settings[keys.REMOTE_BIND],
            int(self.port.value()),
        )

    def _remember(self) -> None:
        self._settings.update({keys.REMOTE_NAME: self.name.text().strip(), keys.REMOTE_PORT: int(self.port.value())})

    def _on_game(self) -> None:
        self._rules = rules = self._choice.rules() or self._rules
        for index, name in enumerate(rules.side_names):
            self.side.setItemText(index, tr(name))
        list_handicaps(self.handicap, rules)
        self.handicap.setVisible(bool(rules.handicaps))
        self.clocks.offer(rules)
        self.confirm.setEnabled(rules.name == self.game.currentData())


class JoinDialog(Dialog):
    def __init__(self, parent: QWidget, settings: Settings, text: str = "") -> None:
        """Without a `text` it offers what is on the clipboard, if that is an invitation."""
        super().__init__(parent, tr("Join a friend"), tr("Join"))
        text = text or required(QApplication.clipboard()).text()
        is_meant = find_invitation(text) or fault_of_link(text)
        self.invitation, self.name = QLineEdit(text.strip() if is_meant else ""), _name_field(settings)
        self.advice = plain_label(role="muted", wrap=True)
        rows = form()
        add_row(rows, "Link or short code", self.invitation)
        add_row(rows, "Your name", self.name)
        self.fill(rows, self.advice, fits_contents=True)
        self.buttons.setMinimumWidth(500)
        self.accepted.connect(lambda: settings.update({keys.REMOTE_NAME: self.name.text().strip()}))
        self.invitation.textChanged.connect(self._refresh)
        self._refresh()

    def address(self) -> Address:
        return read_invitation(self.invitation.text())

    def _refresh(self) -> None:
        self.confirm.setEnabled(find_invitation(self.invitation.text()) is not None)
        usual = mark("Paste the link that your friend has sent, or type the short code from their window.")
        self.advice.setText(tr(fault_of_link(self.invitation.text()) or usual))
