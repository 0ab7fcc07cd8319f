"""Logging in through the browser: OAuth with PKCE, whose answer comes to a port on this computer."""

import base64
import hashlib
import secrets
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.i18n import tr
from frontend.engines.timers import single_shot_timer
from frontend.message import Message, excerpt
from frontend.remote import http_server, outside_json
from frontend.remote.lichess import records
from frontend.remote.lichess.api import Api, Request

SCOPES = ("board:play", "study:read")
_CLIENT_ID = "poteza"
_WAIT_MS = 600_000
_LAST_PAGE_MS = 500


class BrowserLogin(QObject):
    succeeded = pyqtSignal(str)
    failed = pyqtSignal(Message)

    def __init__(self, api: Api) -> None:
        super().__init__(api)
        self._api = api
        self._verifier, self._state = secrets.token_urlsafe(48), secrets.token_urlsafe(16)
        self._server = http_server.HttpServer(self, self._answer)
        self._server.listen("127.0.0.1", 0)
        self._common = {"client_id": _CLIENT_ID, "redirect_uri": f"http://127.0.0.1:{self._server.port}/"}
        self._timeout = single_shot_timer(
            self, lambda: self.failed.emit(Message("The login was not finished in time."))
        )
        self._timeout.start(_WAIT_MS)

    @property
    def url(self) -> str:
        """The page on which the user agrees."""
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self._verifier.encode()).digest()).decode().rstrip("=")
        fields = {"response_type": "code", "scope": " ".join(SCOPES), "state": self._state}
        fields |= {"code_challenge_method": "S256", "code_challenge": challenge}
        return f"{self._api.address}/oauth?{urlencode(self._common | fields)}"

    def close(self) -> None:
        self.blockSignals(True)
        self._server.stop_listening()
        QTimer.singleShot(_LAST_PAGE_MS, self._server.close)

    def _answer(self, request: http_server.Request, sender: str) -> http_server.Response:
        fields = dict(parse_qsl(request.target.partition("?")[2]))
        if not secrets.compare_digest(fields.get("state", "").encode(), self._state.encode()):
            return http_server.Response("", HTTPStatus.NOT_FOUND)
        self._server.stop_listening()
        self._timeout.stop()
        if "code" in fields:
            form = {"grant_type": "authorization_code", "code": fields["code"], "code_verifier": self._verifier}
            self._api.ask(
                Request("POST", "/api/token", self._common | form, needs_token=False),
                lambda body: self.succeeded.emit(outside_json.read(records.Token, body).access_token),
                lambda failure: self.failed.emit(failure.message),
            )
        else:
            reason = excerpt(fields.get("error_description") or fields.get("error", "?"), 200)
            self.failed.emit(Message("Lichess refuses: {reason}", reason=reason))
        return http_server.Response(tr("You can close this page and go back to Poteza."))
