"""A stand-in for Lichess on 127.0.0.1, with python-chess for its rules. A user's token is `token_` and their name.

Like the real site, it offers HTTP/2 over TLS, keeps one event stream for each user, limits how often that may be
opened, and refuses any study to a token that lacks `study:read`.
"""

import base64
import contextlib
import hashlib
import itertools
import json
import queue
import re
import select
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import chess

COLOURS = ("white", "black")
OK = {"ok": True}
_STATUS_IDS = {"started": 20, "aborted": 25, "mate": 30, "resign": 31, "timeout": 33, "draw": 34, "outoftime": 35}
_MOST_OPENINGS = 30
_KEEP_ALIVE_SECONDS = 7
_GAME = r"/api/board/game/(\w+)"
# Each route's method and path, the method that answers it, and the file of the specification that describes it.
_ROUTES = [
    ("GET", "/oauth", "authorise", "oauth/oauth"),
    ("POST", "/api/token", "issue_token", "oauth/api-token"),
    ("DELETE", "/api/token", "revoke_token", "oauth/api-token"),
    ("GET", "/api/account", "account", "account/api-account"),
    ("GET", "/api/account/playing", "playing", "games/api-account-playing"),
    ("GET", "/api/stream/event", "stream_events", "board/api-stream-event"),
    ("POST", "/api/board/seek", "seek", "board/api-board-seek"),
    ("POST", "/api/challenge/ai", "challenge_ai", "challenges/api-challenge-ai"),
    ("POST", r"/api/challenge/([\w-]+)", "challenge", "challenges/api-challenge-username"),
    *(
        ("POST", rf"/api/challenge/(\w+)/({one})", "answer", f"challenges/api-challenge-challengeId-{one}")
        for one in ("accept", "decline", "cancel")
    ),
    ("GET", r"/api/board/game/stream/(\w+)", "stream_game", "board/api-board-game-stream-gameId"),
    ("POST", rf"{_GAME}/move/(\w+)", "move", "board/api-board-game-gameId-move-move"),
    *(
        ("POST", rf"{_GAME}/({one})/(yes|no)", "offer", f"board/api-board-game-gameId-{one}-accept")
        for one in ("draw", "takeback")
    ),
    *(
        ("POST", rf"{_GAME}/({one})/?", "end", f"board/api-board-game-gameId-{one}")
        for one in ("abort", "resign", "claim-victory", "claim-draw")
    ),
    ("POST", f"{_GAME}/chat", "say", "board/api-board-game-gameId-chat"),
    ("GET", f"{_GAME}/chat", "past_chat", "board/api-board-game-gameId-chat"),
    ("POST", "/api/games/export/_ids", "export", "games/api-games-export-_ids"),
    ("GET", r"/api/study/(\w+)\.pgn", "study", "studies/api-study-studyId.pgn"),
]
_WITHOUT_TOKEN = ("authorise", "issue_token", "export", "study")


class Refusal(Exception):
    def __init__(self, status, text):
        self.status, self.body = status, {"error": text}


class Asked(NamedTuple):
    spec: str
    method: str
    path: str
    user: str | None
    form: dict
    headers: dict


class Stream:
    def __init__(self, *first):
        self.lines, self.is_open = queue.SimpleQueue(), True
        for line in first:
            self.lines.put(line)

    def close(self, how="end"):
        self.is_open = False
        self.lines.put(how)


def _speed(clock):
    return "correspondence" if clock is None else "rapid" if clock[0] + 40 * clock[1] >= 480 else "blitz"


def _variant(key):
    return {"key": key, "name": key.title()}


@dataclass
class Game:
    id: str
    players: tuple
    clock: tuple | None = (600, 0)
    variant: str = "standard"
    fen: str = chess.STARTING_FEN
    status: str = "started"
    winner: str | None = None
    spells_king_onto_rook: bool = False
    is_gone: bool = False
    offers: set = field(default_factory=set)
    chat: list = field(default_factory=list)
    streams: list = field(default_factory=list)

    def __post_init__(self):
        self.board = chess.Board(self.fen, chess960=self.variant == "chess960")
        self.left = [self.clock[0] * 1000 if self.clock else 200_000_000] * 2

    @property
    def moves(self):
        board, words = self.board.root(), []
        for move in self.board.move_stack:
            words.append(board.uci(move, chess960=self.spells_king_onto_rook or self.variant != "standard"))
            board.push(move)
        return words

    def state(self):
        increment = self.clock[1] * 1000 if self.clock else 0
        times = {"wtime": self.left[0], "btime": self.left[1], "winc": increment, "binc": increment}
        state = {"type": "gameState", "moves": " ".join(self.moves), "status": self.status} | times
        return state | dict.fromkeys(self.offers, True) | ({"winner": self.winner} if self.winner else {})

    def full(self):
        players = [{"id": name, "name": name.title(), "rating": 1500} for name in self.players]
        players = [
            one | {"aiLevel": int(one["id"][2:])} if re.fullmatch(r"ai\d", one["id"]) else one for one in players
        ]
        clock = (
            {"clock": {"initial": self.clock[0] * 1000, "increment": self.clock[1] * 1000}}
            if self.clock
            else {"daysPerTurn": 3}
        )
        fen = "startpos" if self.fen == chess.STARTING_FEN else self.fen
        rest = {"perf": {"name": "Any"}, "createdAt": 1_700_000_000_000, "initialFen": fen, "state": self.state()}
        return (
            {"type": "gameFull", "id": self.id} | self.kind() | dict(zip(COLOURS, players, strict=True)) | clock | rest
        )

    def kind(self):
        return {"variant": _variant(self.variant), "speed": _speed(self.clock), "rated": False}

    def seen_by(self, user):
        side = self.players.index(user)
        other = self.players[1 - side]
        return self.kind() | {
            "gameId": self.id,
            "fullId": self.id + "abcd",
            "color": COLOURS[side],
            "fen": self.board.fen(),
            "hasMoved": len(self.board.move_stack) > side,
            "isMyTurn": self.board.turn == (side == 0),
            "lastMove": "".join(self.moves[-1:]),
            "opponent": {"id": other, "username": other.title(), "rating": 1500},
            "perf": _speed(self.clock),
            "secondsLeft": self.left[side] // 1000,
            "source": "friend",
        }

    def event(self, user):
        status = {"status": {"id": _STATUS_IDS[self.status], "name": self.status}, "compat": {"board": True}}
        return {"type": "gameStart" if self.status == "started" else "gameFinish", "game": self.seen_by(user) | status}

    def exported(self):
        players = {
            colour: {"user": {"id": name, "name": name.title()}, "rating": 1500}
            for colour, name in zip(COLOURS, self.players, strict=True)
        }
        times = {"createdAt": 1_700_000_000_000, "lastMoveAt": 1_700_000_000_000, "perf": _speed(self.clock)}
        return self.kind() | times | {"id": self.id, "variant": self.variant, "status": self.status, "players": players}

    def tell(self, line):
        for stream in self.streams:
            stream.lines.put(line)


class Lichess:
    def __init__(self, tls=None):
        """With an SSL context as `tls`, it notes in `protocols` what each client chooses. It speaks only HTTP/1.1."""
        self.games, self.challenges, self.events, self.seeks, self.exports = {}, {}, {}, [], {}
        self.tokens = {f"token_{name}": name for name in ("ana", "bor")}
        self.asked, self.answered = [], []
        """`answered` holds the request, the status and the body of each answer and each line of a stream."""
        self.refusals = {}
        """For the name of a route: the status with which its next request is refused."""
        self.lacking_study_scope, self.private_studies = set(), {}
        """Users whose token has only `board:play`, and the owner of each private study."""
        self.protocols, self.openings, self.link = [], [], 0
        self.lock, self._numbers, self._codes = threading.RLock(), itertools.count(1), {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"site": self}))
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"
        if tls:
            tls.set_alpn_protocols(["h2", "http/1.1"])
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.cut()
        self._server.shutdown()
        self._server.server_close()

    def cut(self):
        """Breaks every stream in mid-line."""
        for stream in (*self.events.values(), *(one for game in self.games.values() for one in game.streams)):
            stream.close("cut")

    def lose_link(self):
        """Makes all present connections fall silent without closing them, as a change of network does."""
        self.link += 1

    def paths(self, user="ana"):
        return [one.path for one in self.asked if one.user == user]

    def start_game(self, white, black, id=None, **terms):
        game = Game(id or f"game{next(self._numbers):04}", (white, black), **terms)
        self.games[game.id] = game
        for user in game.players:
            self._tell(user, game.event(user))
        return game

    def finish(self, game, status, winner=None):
        game.status, game.winner, game.offers = status, winner, set()
        game.tell(game.state())
        for stream in game.streams:
            stream.close()
        for user in game.players:
            self._tell(user, game.event(user))

    def _tell(self, user, event):
        if user in self.events:
            self.events[user].lines.put(event)

    def _live(self, user, game_id):
        game = self.games.get(game_id)
        if not game or user not in game.players or game.status != "started":
            raise Refusal(400, "Not your game, or it is over")
        return game, game.players.index(user)

    def _terms(self, form, fastest):
        clock = None
        if "time" in form:
            clock = round(float(form["time"]) * 60), int(form["increment"])
        elif "clock.limit" in form:
            clock = int(form["clock.limit"]), int(form["clock.increment"])
        if clock and clock[0] + 40 * clock[1] < fastest:
            raise Refusal(400, "Invalid time control")
        start = {"variant": "fromPosition", "fen": form["fen"]} if "fen" in form else {}
        return {"clock": clock, "variant": form.get("variant", "standard")} | start

    def authorise(self, user, form):
        self._codes[code := f"code{next(self._numbers)}"] = form
        return 302, f"{form['redirect_uri']}?{urlencode({'code': code, 'state': form['state']})}"

    def issue_token(self, user, form):
        asked = self._codes.pop(form["code"], {})
        digest = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        is_same = all(asked.get(name) == form[name] for name in ("client_id", "redirect_uri"))
        if (
            not is_same
            or len(form["code_verifier"]) < 43
            or asked["code_challenge"] != digest
            or "board:play" not in asked["scope"]
        ):
            raise Refusal(400, "invalid_grant")
        self.tokens["lio_issued"] = "ana"
        return {"token_type": "Bearer", "access_token": "lio_issued", "expires_in": 31_536_000}

    def revoke_token(self, user, form):
        self.tokens = {token: owner for token, owner in self.tokens.items() if owner != user}
        return 204, None

    def account(self, user, form):
        return {"id": user, "username": user.title(), "url": f"{self.url}/@/{user}"}

    def _games_of(self, user):
        return [game for game in self.games.values() if user in game.players and game.status == "started"]

    def playing(self, user, form):
        games = [game.seen_by(user) for game in self._games_of(user)]
        return {"nowPlaying": games, "nbMyTurn": sum(one["isMyTurn"] for one in games)}

    def stream_events(self, user, form):
        self.openings.append(user)
        if self.openings.count(user) > _MOST_OPENINGS:
            raise Refusal(429, "Too many requests")
        if user in self.events:
            self.events[user].close()
        challenges = [one for one, _, _ in self.challenges.values() if one["destUser"]["id"] == user]
        events = [game.event(user) for game in self._games_of(user)]
        self.events[user] = Stream(*events, *({"type": "challenge", "challenge": one} for one in challenges))
        return self.events[user]

    def seek(self, user, form):
        terms = self._terms(form, 480)
        if terms["clock"] is None:
            return {"id": "seek0001"}
        stream = Stream()
        waiting = next((one for one in self.seeks if one[0] != user and one[1] == terms and one[2].is_open), None)
        self.seeks.append((user, terms, stream))
        if waiting:
            self.start_game(waiting[0], user, **terms)
            waiting[2].close()
            stream.close()
        return stream

    def challenge_ai(self, user, form):
        players = (user, f"ai{form['level']}")[:: -1 if form.get("color") == "black" else 1]
        return 201, {"id": self.start_game(*players, **self._terms(form, 180)).id}

    def challenge(self, user, form, name):
        if name.lower() not in self.tokens.values():
            raise Refusal(400, f"No such user: {name}")
        terms, key = self._terms(form, 180), f"chal{next(self._numbers):04}"
        clock = terms["clock"]
        control = (
            {"type": "clock", "limit": clock[0], "increment": clock[1]}
            if clock
            else {"type": "correspondence", "daysPerTurn": int(form["days"])}
        )
        challenge = {
            "id": key,
            "url": f"{self.url}/{key}",
            "status": "created",
            "challenger": {"id": user, "name": user.title(), "rating": 1500},
            "destUser": {"id": name.lower(), "name": name.title()},
            "variant": _variant(terms["variant"]),
            "rated": form.get("rated") == "true",
            "speed": _speed(clock),
            "timeControl": control,
            "color": form.get("color", "random"),
            "perf": {"icon": "", "name": "Any"},
        }
        challenge |= {"initialFen": terms["fen"]} if "fen" in terms else {}
        stream = Stream(challenge)
        self.challenges[key] = challenge, terms, stream
        for one in (user, name.lower()):
            self._tell(one, {"type": "challenge", "challenge": challenge})
        return stream if form.get("keepAliveStream") == "true" else challenge

    def answer(self, user, form, key, action):
        if key not in self.challenges:
            raise Refusal(404, "Not found")
        challenge, terms, stream = self.challenges.pop(key)
        players = challenge["challenger"]["id"], challenge["destUser"]["id"]
        if action == "accept":
            self.start_game(*players[:: -1 if challenge["color"] == "black" else 1], id=key, **terms)
        elif action == "decline":
            reason = {"declineReason": "Not now.", "declineReasonKey": "later", "status": "declined"}
            self._tell(players[0], {"type": "challengeDeclined", "challenge": challenge | reason})
        else:
            self._tell(players[1], {"type": "challengeCanceled", "challenge": challenge | {"status": "canceled"}})
        stream.close()
        return OK

    def stream_game(self, user, form, game_id):
        if user not in getattr(game := self.games.get(game_id), "players", ()):
            raise Refusal(404, "No such game")
        game.streams.append(stream := Stream(game.full()))
        if game.status != "started":
            stream.close()
        return stream

    def move(self, user, form, game_id, word):
        game, side = self._live(user, game_id)
        board = game.board
        try:
            move = board.parse_uci(word)
        except ValueError:
            raise Refusal(400, f"Illegal move {word}") from None
        is_misspelt = game.variant != "standard" and word != board.uci(move, chess960=True)
        if board.turn != (side == 0) or is_misspelt:
            raise Refusal(400, "Not your turn, or castling is misspelt")
        board.push(move)
        game.left[side] -= 1000
        game.offers = set()
        self.finish(game, "mate", COLOURS[side]) if board.is_checkmate() else game.tell(game.state())
        return OK

    def offer(self, user, form, game_id, kind, answer):
        game, side = self._live(user, game_id)
        own, other = "wb"[side] + kind, "bw"[side] + kind
        is_agreed = answer == "yes" and other in game.offers
        game.offers = {own} if answer == "yes" and not is_agreed else set()
        if kind == "draw" and (is_agreed or (answer == "yes" and game.board.is_repetition())):
            self.finish(game, "draw")
            return OK
        for _ in range(is_agreed * (1 if game.board.turn == (side == 0) else 2)):
            game.board.pop()
        game.tell(game.state())
        return OK

    def end(self, user, form, game_id, action):
        game, side = self._live(user, game_id)
        if (action == "abort" and len(game.moves) > 1) or (action.startswith("claim") and not game.is_gone):
            raise Refusal(400, "Not now")
        results = {
            "abort": ("aborted",),
            "resign": ("resign", COLOURS[1 - side]),
            "claim-victory": ("timeout", COLOURS[side]),
        }
        self.finish(game, *results.get(action, ("timeout",)))
        return OK

    def say(self, user, form, game_id):
        if len(form["text"]) > 140:
            raise Refusal(400, "Too long")
        self.games[game_id].chat.append({"user": user.title(), "text": form["text"]})
        self.games[game_id].tell(
            {"type": "chatLine", "room": form["room"], "username": user.title(), "text": form["text"]}
        )
        return OK

    def past_chat(self, user, form, game_id):
        return list(self.games[game_id].chat)

    def export(self, user, form):
        if games := [self.games[one] for one in form["text"].split(",") if one in self.games]:
            stream = Stream(*(game.exported() for game in games))
            stream.close()
            return stream
        return self.exports.get(form["text"], "")

    def study(self, user, form, key):
        if user in self.lacking_study_scope:
            raise Refusal(403, "Missing scope")
        if key not in self.exports:
            raise Refusal(404, "Not found")
        if self.private_studies.get(key, user) != user:
            raise Refusal(403 if user else 401, "This study is now private")
        return self.exports[key]

    def route(self, method, target, headers, body):
        address = urlsplit(target)
        form = dict(parse_qsl(address.query)) if method == "GET" else dict(parse_qsl(body))
        if "json" in headers.get("Content-Type", ""):
            given = {name: value for name, value in json.loads(body).items() if value is not None}
            form = {name: value if isinstance(value, str) else json.dumps(value) for name, value in given.items()}
        elif "text/plain" in headers.get("Content-Type", ""):
            form = {"text": body}
        user = self.tokens.get(headers.get("Authorization", "").removeprefix("Bearer "))
        matches = (
            (re.fullmatch(path, address.path), name, spec) for verb, path, name, spec in _ROUTES if verb == method
        )
        found, name, spec = next((one for one in matches if one[0]), (None, "", ""))
        asked = Asked(spec, method, address.path, user, form, dict(headers))
        self.asked.append(asked)
        is_admitted = user or (name in _WITHOUT_TOKEN and "Authorization" not in headers)
        try:
            if status := self.refusals.pop(name, None) or (404 if not found else 0 if is_admitted else 401):
                raise Refusal(status, "Refused")
            answer = getattr(self, name)(user, form, *found.groups())
        except Refusal as refusal:
            answer = refusal.status, refusal.body
        return asked, *(answer if isinstance(answer, tuple) else (200, answer))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def setup(self):
        super().setup()
        self.link = self.site.link
        if self.site.url.startswith("https"):
            self.site.protocols.append(self.connection.selected_alpn_protocol())

    def _is_lost(self):
        """On a link that is lost, it waits until the client gives the connection up."""
        if is_lost := self.link != self.site.link:
            self.close_connection = True
            with contextlib.suppress(OSError):
                self.rfile.read()
        return is_lost

    def do_GET(self):
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self._is_lost():
            return
        with self.site.lock:
            asked, status, body = self.site.route(self.command, self.path, self.headers, text)
        if self._is_lost():
            return
        self.send_response(status)
        if isinstance(body, Stream):
            self._stream(asked, body)
            return
        if status == 302:
            self.send_header("Location", body if isinstance(body, str) else f"{self.site.url}/elsewhere")
            body = None
        self.site.answered.append((asked, status, body))
        data = b"" if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_header("Content-Type", "application/x-chess-pgn" if isinstance(body, str) else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_DELETE = do_GET

    def _stream(self, asked, stream):
        self.send_header("Content-Type", "application/x-ndjson")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection, line, last_sign = True, None, time.perf_counter()
        try:
            self._chunk(b"\n")
            while line not in ("end", "cut") and not select.select([self.connection], [], [], 0)[0]:
                try:
                    line = stream.lines.get(timeout=0.05)
                except queue.Empty:
                    if time.perf_counter() - last_sign < _KEEP_ALIVE_SECONDS:
                        continue
                    line, last_sign = "alive", time.perf_counter()
                if self._is_lost():
                    break
                if isinstance(line, dict):
                    self.site.answered.append((asked, 200, line))
                self._chunk(
                    {"alive": b"\n", "end": b"", "cut": b'{"type": "game'}[line]
                    if isinstance(line, str)
                    else json.dumps(line).encode() + b"\n\n"
                )
        except OSError:
            pass
        stream.is_open = False

    def _chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
