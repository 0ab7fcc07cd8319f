"""Games and commands for the library's tests."""

import json
import lzma
import random
from collections import Counter, defaultdict
from operator import attrgetter

import chess
import chess.pgn

from frontend.document.origin import Origin, save_into
from frontend.library.filters import Filter
from frontend.library.importing import mirror
from frontend.library.importing.importer import Importer
from frontend.library.listener import Listener
from frontend.library.querying.explorer import explore
from frontend.library.querying.listing import each_game, listed_ids
from frontend.library.storing.stored_game import StoredGame
from frontend.rules.files import open_source
from tests.helpers import CHESS, poteza, public

SHOGI_KIF = (
    "開始日時：2020/05/01\n手合割：平手\n先手：羽生善治\n後手：藤井聡太\n手数----指手---------消費時間--\n"
    "1 ７六歩(77)\n*初手\n2 ３四歩(33)\n3 ２二角成(88)\n4 同　銀(31)\n5 ４五角打\n6 投了\n"
)


def pgn(moves="1. e4 e5", result="*", **tags):
    tags = {"Event": "Test", "White": "Ana", "Black": "Bor", "Date": "2020.05.01", "Result": result} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}\n\n"


def random_board(rng, plies, board=None, breadth=99):
    """Castling, en passant and promotion are played far more often than chance would have it."""
    board = board or chess.Board()
    while len(board.move_stack) < plies and (moves := list(board.legal_moves)):
        special = [move for move in moves if board.is_castling(move) or board.is_en_passant(move) or move.promotion]
        board.push(rng.choice(special if special and rng.random() < 0.6 else moves[-breadth:]))
    return board


def random_games(seed, count, plies=40):
    rng = random.Random(seed)
    boards = [random_board(rng, rng.randint(1, plies)) for _ in range(min(count, 150))]
    lines = [chess.Board().variation_san(board.move_stack) for board in boards]
    results = ("1-0", "0-1", "1/2-1/2", "*")
    return "".join(
        pgn(
            lines[number % len(lines)],
            rng.choice(results),
            White=f"Player {seed} {number}",
            WhiteElo=rng.randint(1, 2900),
        )
        for number in range(count)
    )


def real_games(count):
    """python-chess would end a game at two blank lines below its tags, so those become one."""
    with lzma.open(public("games/masters.pgn.xz")) as file:
        data = b"[Event ".join(file.read(1000 * count).split(b"[Event ")[: count + 1])
    return data.replace(b"\r\n\r\n\r\n", b"\r\n\r\n")


def add(library, folder, text, into="Test", name="games.pgn"):
    """Returns the report, and all that was said."""
    (path := folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    said = []
    return Importer(library, into, Listener(problem=said.append, remark=said.append)).run([path]), "\n".join(
        map(str, said)
    )


def take_in(library, listener=None):
    list(mirror.take_in_changes(library, listener or Listener()))


def save(library, game, text, listener=None, takes_in=True):
    """Saves a text in the place of a game, as a tab does. The game is an id, or the place where a tab has it."""
    path = (mirror.place_of(library, game) if isinstance(game, int) else game).path
    source = open_source(path)
    save_into(path, Origin.of(source, next(source.entries())), CHESS, text, source.format)
    if takes_in:
        take_in(library, listener)
    return path


def found(library, **wanted):
    return listed_ids(library, Filter(**wanted)).tolist()


def texts(library, **wanted):
    return [StoredGame.in_segment(*one).text() for one in each_game(library, listed_ids(library, Filter(**wanted)))]


def command(*arguments, status=0):
    done = poteza("library", *arguments)
    assert done.returncode == status, done.stderr
    return done


def count(*filters):
    return int(command("search", "--count", *filters).stdout)


def explored(*filters):
    return json.loads(command("explore", "--json", *filters).stdout)


_BITBOARDS = ("pawns", "knights", "bishops", "rooks", "queens", "kings", "occupied")
_read_bitboards = attrgetter(*_BITBOARDS)


def _key(board):
    """Returns all that an EPD says of the position, in a small part of the time that writing one takes."""
    passed = board.ep_square if board.has_legal_en_passant() else None
    return _read_bitboards(board), *board.occupied_co, board.turn, board.clean_castling_rights(), passed


def _epd(key):
    board = chess.Board(None)
    bitboards, *board.occupied_co, board.turn, board.castling_rights, board.ep_square = key
    vars(board).update(zip(_BITBOARDS, bitboards, strict=True))
    return board.epd()


class _MainLine(chess.pgn.BaseVisitor):
    """Reads a game as its result, and the move that was first played in each of its positions."""

    def begin_game(self):
        self.outcome, self.played = "*", {}

    def visit_header(self, name, value):
        if name == "Result":
            self.outcome = value

    def begin_variation(self):
        return chess.pgn.SKIP

    def visit_board(self, board):
        self.key = _key(board)

    def visit_move(self, board, move):
        self.played.setdefault(self.key, board.uci(move))

    def result(self):
        return self.outcome, {self.key: None} | self.played


def replayed(file):
    """By python-chess alone: for each position, how often each next move came with each result."""
    tallies = defaultdict(Counter)
    while game := chess.pgn.read_game(file, Visitor=_MainLine):
        result, played = game
        for key, move in played.items():
            tallies[key][move, result] += 1
    return tallies


def assert_explorer_agrees(library, tallies, keys):
    for key in keys:
        got, wanted = explore(library, Filter(), CHESS.read_position(epd := _epd(key))), tallies[key]
        moves = {
            move: (
                sum(games for (own, _), games in wanted.items() if own == move),
                *(wanted[move, result] for result in ("1-0", "1/2-1/2", "0-1")),
            )
            for move, _ in wanted
            if move
        }
        counted = got.total.games, {one.move: tuple(one.tally) for one in got.moves}
        assert counted == (wanted.total(), moves), (epd, counted, moves)
