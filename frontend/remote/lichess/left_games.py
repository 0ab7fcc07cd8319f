"""Asking Lichess whether the games that ban help are still going on, when no event will tell of their end."""

import time

from frontend.remote import outside_json
from frontend.remote.lichess import records, shared
from frontend.remote.lichess.api import Api, Request

_SECONDS_BETWEEN_CHECKS = 20
_MOST_IDS = 300


class LeftGames:
    """Needs no login, so it also serves a window that is left when the one that played has been closed or killed."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._next_check = 0.0

    def check(self) -> None:
        if time.perf_counter() < self._next_check or not (ids := [*shared.marked_games()][:_MOST_IDS]):
            return
        self._next_check = time.perf_counter() + _SECONDS_BETWEEN_CHECKS

        def on_answer(body: bytes) -> None:
            games = [outside_json.read(records.Exported, line) for line in body.splitlines() if line.strip()]
            for game in games:
                shared.renew_mark(game.id) if game.status in records.GOING_ON else shared.mark_ended(game.id)
            shared.forget_lapsed_games()

        path, accepts = "/api/games/export/_ids?moves=false", "application/x-ndjson"
        request = Request("POST", path, ",".join(ids), accepts, needs_token=False, is_anonymous=True)
        self._api.ask(request, on_answer, lambda failure: shared.forget_lapsed_games(), topic=self)
