"""Play on Lichess: logging in, a new game, and the games and challenges that are waiting."""

from collections.abc import Callable, Iterator
from functools import partial

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QApplication, QDialogButtonBox, QFrame, QLineEdit, QScrollArea, QWidget

from frontend.config.i18n import say, tr
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.remote.lichess.browser_login import SCOPES
from frontend.remote.lichess.lobby import Lobby
from frontend.required import required
from frontend.ui.controls import button, column, flat_button, label, plain_label, row
from frontend.ui.dialog import Dialog
from frontend.ui.notices import Offer
from frontend.ui.remote.lichess_games import challenge_rows
from frontend.ui.remote.lichess_terms import TermsForm

_MOST_ROWS_IN_VIEW = 4
_ROW_HEIGHT = 36


class LichessDialog(Dialog):
    def __init__(self, parent: QWidget, lobby: Lobby, terms: TermsForm, take_up: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Play on Lichess"), tr("Play"))
        self._lobby, self._login, self._take_up, self.terms = lobby, lobby.login, take_up, terms
        self._listed: list[str] | None = None
        self.status, self.problem = plain_label(wrap=True), plain_label(role="problem", wrap=True)
        self._log_out = flat_button("Log out", self._login.log_out)
        make_token = flat_button("Make a token on Lichess", self._open_token_page)
        for link in (self._log_out, make_token):
            link.setProperty("role", "link")
        self.token = QLineEdit()
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        self.token.setPlaceholderText(tr("Or paste a personal token"))
        self.token.setAccessibleName(self.token.placeholderText())
        self.token.returnPressed.connect(self._use_token)
        self._logging_in, self._waiting = QWidget(), QScrollArea()
        self._logging_in.setLayout(
            column(
                button("Log in through the browser", lambda: self._attempt(self._open_browser)),
                row(self.token, button("Log in", self._use_token)),
                row(None, make_token),
                spacing=10,
            )
        )
        self._waiting.setWidgetResizable(True)
        self._waiting.setFrameShape(QFrame.Shape.NoFrame)
        self._title = label("New game", role="strong")
        top = row(self.status, self._log_out)
        top.setStretch(0, 1)
        self.fill(top, self._logging_in, self._waiting, self._title, terms, self.problem, fits_contents=True)
        self.buttons.setMinimumWidth(500)
        # Enter in the token's field must not press Cancel.
        required(self.buttons.button(QDialogButtonBox.StandardButton.Cancel)).setAutoDefault(False)
        self.finished.connect(self._login.cancel)
        lobby.changed.connect(self._refresh)
        lobby.game_started.connect(self.reject)
        terms.changed.connect(self._refresh)
        terms.hide()
        self._login.restore()
        lobby.refresh()
        self._refresh()

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except PotezaError as error:
            self._show_problem(error.message)

    def _show_problem(self, problem: Message | None) -> None:
        self.problem.setText(say(problem) if problem else "")
        self.problem.setVisible(problem is not None)

    def _use_token(self) -> None:
        self._attempt(partial(self._login.use_token, self.token.text()))
        self.token.clear()

    def _open_browser(self) -> None:
        self._open(self._login.begin_in_browser())

    def _open_token_page(self) -> None:
        scopes = "&".join(f"scopes[]={scope}" for scope in SCOPES)
        self._open(f"{self._lobby.api.address}/account/oauth/token/create?{scopes}&description=Poteza")

    def _open(self, url: str) -> None:
        if not QDesktopServices.openUrl(QUrl(url)):
            required(QApplication.clipboard()).setText(url)
            self._show_problem(Message("No browser could be opened. The address has been copied: paste it into one."))

    def _status_text(self) -> str:
        login = self._login
        if login.account:
            text = tr("Logged in as {name}.", name=excerpt(login.account.username))
            return (
                text
                if login.is_remembered
                else f"{text} {tr('There is no keyring here, so the login lasts until Poteza closes.')}"
            )
        if login.browser:
            return tr("Waiting for you to agree in the browser…")
        return (
            tr("Connecting to Lichess…") if login.is_busy else tr("To play on Lichess, log in with your account there.")
        )

    def _refresh(self) -> None:
        is_in, was_in = self._login.account is not None, not self.terms.isHidden()
        self.status.setText(self._status_text())
        self._logging_in.setVisible(not (is_in or self._login.is_busy))
        for widget in (self._log_out, self.terms, self.confirm):
            widget.setVisible(is_in)
        self._show_problem(self._login.problem)
        if is_in:
            self._attempt(self.terms.terms().check)
        self.confirm.setEnabled(is_in and self.problem.isHidden())
        self._list_waiting()
        if is_in and not was_in:
            self.terms.opponent.setFocus()

    def _rows(self) -> Iterator[tuple[Message, list[Offer]]]:
        yield from challenge_rows(self._lobby)
        for game in sorted(self._lobby.games.values(), key=lambda one: not one.isMyTurn):
            name = excerpt(game.opponent.username, 30)
            if not game.is_playable:
                yield Message("Your game against {name} can be played only on the site.", name=name), []
                continue
            text = mark("Your move against {name}") if game.isMyTurn else mark("{name} is to move.")
            yield Message(text, name=name), [(mark("Resume"), partial(self._resume, game.gameId))]

    def _resume(self, game_id: str) -> None:
        self.reject()
        self._take_up(game_id)

    def _list_waiting(self) -> None:
        rows = list(self._rows())
        if (texts := [say(text) for text, _ in rows]) == self._listed:
            return
        self._listed, contents, layout = texts, QWidget(), column(spacing=0)
        for text, (_, offers) in zip(texts, rows, strict=True):
            line, parts = QWidget(), row(plain_label(text, wrap=True), *(button(*offer) for offer in offers))
            parts.setStretch(0, 1)
            line.setLayout(parts)
            line.setFixedHeight(_ROW_HEIGHT)
            layout.addWidget(line)
        contents.setLayout(layout)
        if old := self._waiting.takeWidget():  # One of its buttons may be what has brought us here.
            old.setParent(self)
            old.deleteLater()
        self._waiting.setWidget(contents)
        self._waiting.setFixedHeight(_ROW_HEIGHT * min(len(rows), _MOST_ROWS_IN_VIEW))
        for widget in (self._waiting, self._title):
            widget.setVisible(bool(rows))
