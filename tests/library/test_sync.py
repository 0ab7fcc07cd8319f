"""Syncing from stand-ins for Lichess's export and Chess.com's archives."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from frontend.library.importing.sync import Sync
from frontend.library.keeping import deleting
from frontend.library.listener import Listener
from tests.helpers import public
from tests.library.helpers import command, count, found, pgn, save, texts


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.games, self.months, self.asked, self.status, self.ending = [], {}, [], None, b""
        self.special = {}
        """The status, body and headers for each path that is answered out of the ordinary."""

    def add(self, status="mate", **fields):
        number = len(self.games)
        game = {"id": f"game{number:04}", "createdAt": 1000 + number, "status": status, "rated": True}
        self.games.append(game | {"variant": "standard", "pgn": pgn()} | fields)

    def answer(self, path, query, headers, body):
        self.asked.append((path, query, headers))
        if path in self.special:
            return self.special[path]
        if self.status:
            return self.status, b"", {"Location": "/elsewhere"}
        if path in ("/api/games/user/Ana", "/api/games/export/_ids"):
            assert headers["Accept"] == "application/x-ndjson" and query["pgnInJson"] == "true"
            is_wanted = (
                (lambda game: game["id"] in body.split(","))
                if body
                else (lambda game: game["createdAt"] >= int(query.get("since", 0)))
            )
            return (
                200,
                "".join(json.dumps(game) + "\n\n" for game in filter(is_wanted, self.games)).encode() + self.ending,
                {},
            )
        if path == "/api/user/Shy":
            return 200, b"{}", {}
        if path == "/pub/player/ana/games/archives":
            links = [f"https://elsewhere.invalid/pub/player/ana/games/{month}" for month in self.months]
            return 200, json.dumps({"archives": links}).encode(), {}
        if (month := self.months.get(path.removeprefix("/pub/player/ana/games/"))) is not None:
            tag = f'"{len(month)}"'
            return (
                (304, b"", {})
                if headers["If-None-Match"] == tag
                else (200, json.dumps({"games": month}).encode(), {"ETag": tag})
            )
        return 404, b"<html>", {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        status, body, headers = self.server.answer(url.path, dict(parse_qsl(url.query)), self.headers, sent)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        for name in ("POTEZA_LICHESS_URL", "POTEZA_CHESSCOM_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{site.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        site.shutdown()


def test_lichess_gives_only_what_is_new_and_waits_for_unfinished_games(site, monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", "secret")
    for fields in ({}, {"rated": False}, {"status": "started"}, {"status": "aborted"}, {"variant": "atomic"}, {}):
        site.add(**fields)
    done = command("sync", "lichess", "Ana")
    assert (
        "Added: 3" in done.stdout and "left out: 1" in done.stderr and (count("--rated"), count("--casual")) == (2, 1)
    )
    _, query, headers = site.asked[0]
    assert "rated" not in query and headers["Authorization"] == "Bearer secret" and "Poteza/" in headers["User-Agent"]
    site.games[2]["status"] = "resign"
    site.add()
    assert "Added: 2" in command("sync", "lichess", "Ana").stdout and site.asked[-1][1]["since"] == "1005"
    assert "Added: 0" in command("sync", "lichess", "Ana").stdout and len(site.asked) == 4


def test_an_edited_or_deleted_game_does_not_come_back(site, library):
    site.add()
    command("sync", "lichess", "Ana")
    library.refresh()
    save(library, 1, pgn("1. h4"))
    command("sync", "lichess", "Ana")
    assert count() == 1 and "1. h4" in command("search", "--rated").stdout
    assert "first remove" in command("sync", "lichess", "Ana", "--again", status=1).stderr
    command("remove", "Lichess Ana")
    assert "--again" in command("sync", "lichess", "Ana").stderr and count() == 0
    assert "Added: 1" in command("sync", "lichess", "Ana", "--again").stdout


@pytest.mark.parametrize("has_links", [True, False])
def test_lost_games_are_fetched_again_and_no_others(site, library, has_links):
    def sync(*moves):
        for move in moves:
            site.add(pgn=pgn(f"1. {move}", Site=f"https://site.example/{move}" if has_links else "?"))
        Sync(library, "lichess", "Ana", Listener()).run("")

    sync("a3", "b3", "c3")
    sync("d3", "e3")
    save(library, 1, pgn("1. a3 {Mine}"))
    deleting.delete_games(library, np.array([2, 5]), Listener())
    deleting.compact(library, Listener())
    before, lost = sorted(texts(library)), next(library.locate(np.array([4])))[0].path
    library.close()
    lost.unlink()
    (library.folder / "library.sqlite").unlink()
    library.refresh()
    assert found(library) == [1, 3]
    sync()
    assert sorted(texts(library)) == before


def test_a_stream_that_breaks_keeps_what_has_come(site):
    site.add()
    site.ending = b'{"id": "cut'
    assert "does not understand" in command("sync", "lichess", "Ana", status=1).stderr and count() == 1


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [("Nobody", None, "no open account"), ("Shy", None, "remote.contact"), ("../x", None, "cannot be the name"),
     ("Ana", 429, "Wait a minute"), ("Ana", 401, "token"), ("Ana", 302, "302"), ("Ana", 500, "500")],
)  # fmt: skip
def test_refusals(site, name, status, words):
    site.status = status
    assert words in command("sync", "lichess", name, status=1).stderr
    assert command("list").stdout == "" and len(site.asked) <= (1 if status else 2)


def test_no_link():
    assert "Chess.com" in command("sync", "chesscom", "Ana", status=1).stderr


def test_chesscom_rechecks_only_the_latest_months(site):
    recorded = json.loads(public("chesscom/month.json").read_text("utf-8"))["games"]
    site.months = {"2020/03": recorded[:5], "2020/04": recorded[5:10], "2020/05": recorded[10:15]}
    assert "Added: 15" in command("sync", "chesscom", "Ana").stdout
    site.months |= {"2020/04": recorded[5:10] + recorded[15:16], "2020/06": recorded[16:]}
    site.asked.clear()
    assert "Added: 2" in command("sync", "chesscom", "ANA").stdout
    assert [path[-2:] for path, *_ in site.asked[1:]] == ["04", "05", "06"]
    assert count("--casual") == sum(not game["rated"] for game in recorded) > 0
