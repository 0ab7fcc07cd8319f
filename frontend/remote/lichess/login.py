"""Who is logged in to Lichess."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.jobs.idle_task import IdleTask, in_thread
from frontend.message import Message, PotezaError
from frontend.remote import outside_json
from frontend.remote.lichess import records, tokens
from frontend.remote.lichess.api import Api, Failure, Request
from frontend.remote.lichess.browser_login import BrowserLogin

T = TypeVar("T")


class Login(QObject):
    changed = pyqtSignal()

    def __init__(self, api: Api) -> None:
        super().__init__(api)
        self._api = api
        self.account: records.Account | None = None
        self.is_busy = False
        self.is_remembered = True
        """It is false if no keyring has taken the token."""
        self.problem: Message | None = None
        self.browser: BrowserLogin | None = None
        self._has_looked = False
        api.token_refused.connect(self._on_refused)

    def with_stored_token(self, go_on: Callable[[], object]) -> None:
        """Gives the API the stored token if there is one, and contacts nobody."""

        def take(token: str) -> None:
            self._has_looked = True
            self._api.token = self._api.token or (token if tokens.is_token(token) else "")
            go_on()

        if self._has_looked:
            go_on()
        elif given := os.environ.get("LICHESS_TOKEN", "").strip():
            take(given)
        else:
            self._in_thread(partial(tokens.load, self._api.address), take)

    def restore(self) -> None:
        """Logs in with the stored token."""
        if not (self.account or self.is_busy):
            self._set(None, is_busy=True)
            self.with_stored_token(lambda: self._ask_who(is_new=False) if self._api.token else self._set(None))

    def use_token(self, token: str) -> None:
        if not tokens.is_token(token := token.strip()):
            raise PotezaError("This is not a token. A token is one word, such as lip_ followed by letters and digits.")
        self.cancel()
        self._api.token, self._has_looked = token, True
        self._set(None, is_busy=True)
        self._ask_who(is_new=True)

    def begin_in_browser(self) -> str:
        """Returns the address to open."""
        self.cancel()
        self.browser = BrowserLogin(self._api)
        self.browser.succeeded.connect(self._on_browser_token)
        self.browser.failed.connect(self._fail)
        self._set(None)
        return self.browser.url

    def cancel(self) -> None:
        if browser := self.browser:
            self.browser = None
            browser.close()

    def log_out(self) -> None:
        """It revokes the token too, unless that was given in the environment and may serve other programs."""
        self._set(None, is_busy=True)
        self._in_thread(partial(tokens.forget, self._api.address, self._api.token), lambda _: None)
        if self._api.token == os.environ.get("LICHESS_TOKEN", "").strip():
            self._drop_token()
        else:
            self._api.ask(
                Request("DELETE", "/api/token"), lambda _: self._drop_token(), lambda one: self._drop_token(one.message)
            )

    def _set(self, account: records.Account | None, problem: Message | None = None, is_busy: bool = False) -> None:
        self.account, self.problem, self.is_busy = account, problem, is_busy
        self.changed.emit()

    def _on_browser_token(self, token: str) -> None:
        try:
            self.use_token(token)
        except PotezaError as error:
            self._fail(error.message)

    def _fail(self, problem: Message) -> None:
        self.cancel()
        self._set(None, problem)

    def _drop_token(self, problem: Message | None = None) -> None:
        self._api.token = ""
        self._set(None, problem)

    def _ask_who(self, is_new: bool) -> None:
        def on_account(body: bytes) -> None:
            self._set(outside_json.read(records.Account, body))
            if is_new:
                self._in_thread(partial(tokens.store, self._api.address, self._api.token), self._on_stored)

        def on_failure(failure: Failure) -> None:
            self._drop_token(failure.message) if is_new else self._set(None, failure.message)

        self._api.ask(Request("GET", "/api/account"), on_account, on_failure)

    def _on_stored(self, is_remembered: bool) -> None:
        self.is_remembered = is_remembered
        self.changed.emit()

    def _on_refused(self) -> None:
        self._in_thread(partial(tokens.forget, self._api.address, self._api.token), lambda _: None)
        self._drop_token(Message("Lichess does not accept the login. Log in again."))

    def _in_thread(self, function: Callable[[], T], then: Callable[[T], object]) -> None:
        def work() -> Iterator[object]:
            then((yield from in_thread(function)))

        task = IdleTask(self)
        task.ended.connect(task.deleteLater)
        task.start(work())
