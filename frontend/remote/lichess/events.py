"""An account's event stream, which only one window has at a time."""

from PyQt6.QtCore import QTimer, pyqtSignal

from frontend.remote.lichess import shared
from frontend.remote.lichess.api import Api, Request
from frontend.remote.lichess.stream import Stream


class Events(Stream):
    """Goes to the window in which the user last turned to Lichess, and to another if that one closes or is killed."""

    lost = pyqtSignal()
    """Emitted when another window has taken the stream."""
    beat = pyqtSignal()
    """Emitted every few seconds while this window has the stream."""

    def __init__(self, api: Api) -> None:
        super().__init__(api, Request("GET", "/api/stream/event"))
        self.account: str | None = None
        self._claim: shared.StreamClaim | None = None
        self._is_ours = False
        self._heartbeat = QTimer(self)
        self._heartbeat.timeout.connect(self._on_heartbeat)
        self.dropped.connect(self._give_way)

    def follow(self, account: str | None) -> None:
        """Takes this account's stream, or with `None` leaves the stream to the other windows."""
        self.stop()
        if self._claim:
            self._claim.give_up()
        self.account, self._claim, self._is_ours = account, shared.StreamClaim(account) if account else None, False
        self._heartbeat.start(shared.HEARTBEAT_MS) if account else self._heartbeat.stop()
        self.take()

    def take(self) -> None:
        """Brings the stream to this window without delay."""
        if self._claim:
            self._give_way()
            self._claim.take()
            self._is_ours = True
            if not (self.is_open or self.is_connecting):
                self.start()

    def start(self) -> None:
        self._give_way()
        if self._is_ours:
            super().start()

    def _give_way(self) -> None:
        if self._is_ours and self._claim and self._claim.is_with_another:
            self._is_ours = False
            self.stop()
            self.lost.emit()

    def _on_heartbeat(self) -> None:
        self._give_way()
        if self._claim and self._is_ours:
            self._claim.take()
            self.beat.emit()
        elif self._claim and not self._claim.is_with_another:
            self.take()
