"""The searches for patterns, pawns, manoeuvres and comments, held to a replay by python-chess and by rsshogi."""

import os
import random
from itertools import pairwise

import chess
import pytest

from frontend.library.answers import Answers
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.placements import SHOGI, Placement, read_manoeuvre, read_pattern, read_pawns
from frontend.library.querying import listing, search
from frontend.library.querying.explorer import explore
from frontend.library.querying.likeness import games_like
from frontend.library.records import Order
from frontend.library.requests import Close, MakeListing, Where
from frontend.library.structures import STRUCTURES
from frontend.message import PotezaError
from frontend.rules import rules_for
from tests.helpers import CHESS, position_after
from tests.library.helpers import SHOGI_KIF, add, command, count, found, pgn, random_board

SEEDS = range(int(os.environ.get("SEEDS", "1")))
SET_UP = "r3k2r/1P2p1P1/8/3P4/4p3/8/1p1P2p1/R3K2R b KQkq - 0 1"
CARLSBAD = "1. d4 d5 2. c4 e6 3. cxd5 exd5 4. Nc3 c6 5. e3"
REVERSED = "1. e4 c6 2. d4 d5 3. exd5 cxd5 4. c3 e6 5. h3"


def random_line(rng):
    """Returns a game's PGN and its boards. It may be Chess960, begin from a set-up position or have a null move."""
    kind = rng.choice(("usual", "usual", "960", "set up"))
    start = chess.Board.from_chess960_pos(rng.randrange(960)) if kind == "960" else chess.Board()
    start = chess.Board(SET_UP) if kind == "set up" else start
    board = random_board(rng, rng.randint(0, 25), start.copy())
    if rng.random() < 0.3 and not board.is_check():
        board.push(chess.Move.null())
    board, boards, sans = random_board(rng, rng.randint(0, 110), board), [start], []
    for move in board.move_stack:
        boards.append(boards[-1].copy(stack=False))
        sans.append(boards[-1].san_and_push(move))
    tags = {} if kind == "usual" else {"FEN": start.fen()} | ({"Variant": "Chess960"} if kind == "960" else {})
    return pgn(" ".join(sans), White=rng.random(), **tags), boards


def journeys(boards):
    """Returns each piece's visits: a square, the kind that the piece has there, and the ply at which it arrives."""
    on = {square: [(square, piece.piece_type, 0)] for square, piece in boards[0].piece_map().items()}
    every = list(on.values())
    for ply, (before, after) in enumerate(pairwise(boards), 1):
        move, legs = after.peek(), []
        if move and before.is_castling(move):
            rank, is_short = move.from_square & 56, before.is_kingside_castling(move)
            rook = move.to_square if before.chess960 else rank + 7 * is_short
            legs = [(move.from_square, rank + (6 if is_short else 2)), (rook, rank + (5 if is_short else 3))]
        elif move:
            legs = [(move.from_square, move.to_square)]
        for visits, target in [(on.pop(origin), target) for origin, target in legs if origin != target]:
            visits.append((target, after.piece_type_at(target), ply))
            on[target] = visits
    return every


def pawns_of(board):
    return board.pawns & board.occupied_co[chess.WHITE], board.pawns & board.occupied_co[chess.BLACK]


def random_question(rng, boards, visits):
    """Returns a filter that the game passes, and a function from a game's boards and visits to the plies that fit."""
    kind, board, either = rng.choice(("pattern", "pawns", "manoeuvre")), rng.choice(boards), rng.random() < 0.4
    if kind == "manoeuvre" and (travelled := [one for one in visits if len(one) > 1]):
        first = rng.randrange(len(journey := rng.choice(travelled)) - 1)
        path, piece = [one[0] for one in journey[first : first + rng.randint(2, 4)]], journey[first][1]
        paths = [path, [chess.square_mirror(one) for one in path]][: 1 + either]
        text = chess.piece_symbol(piece).upper() + "-".join(map(chess.square_name, path))
        return Filter(manoeuvre=text, either_colour=either), lambda _, visits: [
            one[at + len(path) - 1][2]
            for one in visits
            for at in range(len(one))
            if one[at][1] == piece and [visit[0] for visit in one[at : at + len(path)]] in paths
        ]
    if kind == "pawns":
        wanted = [pawns_of(board), pawns_of(board.mirror())][: 1 + either]
        fitting = lambda boards, _: [ply for ply, one in enumerate(boards) if pawns_of(one) in wanted]  # noqa: E731
        return Filter(pawns=board.board_fen(), either_colour=either), fitting
    part = chess.Board(None)
    part.set_piece_map(
        dict(rng.sample(list(board.piece_map().items()), rng.randint(1, min(5, board.occupied.bit_count()))))
    )
    maps = [part.piece_map().items(), part.mirror().piece_map().items()][: 1 + either]
    return Filter(pattern=part.board_fen(), either_colour=either), lambda boards, _: [
        ply
        for ply, one in enumerate(boards)
        if any(all(one.piece_at(at) == piece for at, piece in pieces) for pieces in maps)
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_chess_searches_equal_a_replay(library, tmp_path, either_path, monkeypatch, seed):
    monkeypatch.setattr(search, "_PIECE", 16)
    rng = random.Random(seed)
    texts, lines = zip(*(random_line(rng) for _ in range(24)), strict=True)
    assert not add(library, tmp_path, "".join(texts))[1]
    games = {number: (boards, journeys(boards)) for number, boards in enumerate(lines, 1)}
    for _ in range(40):
        wanted, fitting = random_question(rng, *games[source := rng.choice(list(games))])
        plies = {number: fitting(*game) for number, game in games.items()}
        assert found(library, **wanted._asdict()) == [number for number in games if plies[number]], wanted
        assert found(library, without=(wanted,)) == [number for number in games if not plies[number]], wanted
        moment = listing.moment_of(library, wanted, source)
        assert moment in plies[source] if wanted.either_colour else moment == min(plies[source]), wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_shogi_searches_equal_a_replay(library, tmp_path, seed):
    rng, rules, lines = random.Random(seed), rules_for("shogi"), []
    for start in [rules.start()] * 3 + [
        rules.read_position(rules.start().fen().replace("1r5b1", "9").replace(" b ", " w "))
    ]:
        lines.append(line := [start])
        while len(line) < 70 and (gestures := line[-1].gestures()):
            sharp = [one for one in gestures if one.captures or "+" in one.move]
            line.append(line[-1].after(rng.choice(sharp if sharp and rng.random() < 0.7 else gestures).move))
    text = "".join(f"position sfen {line[0].fen()} moves {' '.join(one.move for one in line[1:])}\n" for line in lines)
    add(library, tmp_path, text, name="games.sfen")
    add(library, tmp_path, pgn())
    letter = lambda code: code[1:].upper() if code[0] == "s" else code[1:]  # noqa: E731
    games = [[{at: letter(code) for at, code in one.pieces().items()} for one in line] for line in lines]
    pawns = lambda pieces: {at: piece for at, piece in pieces.items() if piece in ("P", "p")}  # noqa: E731
    for _ in range(20):
        boards = rng.choice(games)
        before, board = boards[(ply := rng.randrange(1, len(boards))) - 1], boards[ply]
        part = dict([*rng.sample(list(board.items()), 2), *(board.items() - before.items())])
        turned = {(8 - column, 8 - row): piece.swapcase() for (column, row), piece in part.items()}
        for wanted, fits in (
            ({"pattern": Placement(SHOGI, part).text()}, lambda one, part=part: part.items() <= one.items()),
            ({"pawns": Placement(SHOGI, board).text()}, lambda one, board=board: pawns(one) == pawns(board)),
        ):
            assert found(library, **wanted) == [number for number, game in enumerate(games, 1) if any(map(fits, game))]
        assert games.index(boards) + 1 in found(library, pattern=Placement(SHOGI, turned).text(), either_colour=True)


def test_a_shogi_manoeuvre_and_comment(library, tmp_path):
    add(library, tmp_path, SHOGI_KIF, name="game.kifu")
    assert found(library, manoeuvre="B8h-2b") == found(library, manoeuvre="s31-22") == found(library, text="手") == [1]
    assert found(library, manoeuvre="S7i-8h") == found(library, text="羽生") == []
    assert found(library, manoeuvre="S7i-8h", either_colour=True) == [1]


def test_a_named_structure_leaves_the_wings_free(library, tmp_path, either_path):
    add(library, tmp_path, pgn(CARLSBAD) + pgn(REVERSED) + pgn(CARLSBAD.replace("5. e3", "5. a3 h6 6. e3")) + pgn())
    assert found(library, pawns="Carlsbad") == [1, 3] and found(library, pawns="carlsbad", either_colour=True) == [
        1,
        2,
        3,
    ]
    assert found(library, pawns="8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8") == [1]
    assert [one.move for one in explore(library, Filter(pawns="carlsbad"), CHESS.start()).moves] == ["d2d4"]
    assert all(read_pawns(name) == read_pawns(one.title) for name, one in STRUCTURES.items())


def test_words_are_found_in_one_comment_of_any_line(library, tmp_path, either_path):
    games = (
        pgn("1. e4 {A minority\nattack.} e5", White="1"),
        pgn("1. e4 e5 (1... c5 {Attacking the MINORITY, said Belič}) 2. Nf3", White="2"),
        pgn("1. e4 {minority} e5 {attack [%clk 0:01:00]}", White="3"),
        pgn("1. e4 {fine} e5", White="4", Event="{minority attack}; Belič"),
        pgn("{A counterattack by the minority} 1. d4 ; belic\n d5", White="5"),
        pgn("1. e4 {minority attack} Nc9", White="6"),
    )
    add(library, tmp_path, "".join(games))
    assert found(library, text="minority attack") == [1, 2, 6] and found(library, text="BELIC") == [2, 5]
    assert found(library, text="clk") == found(library, text="e4") == []


def test_games_like_this_widen_until_there_are_enough(library, tmp_path):
    add(library, tmp_path, "".join(pgn(f"{CARLSBAD} h6", White=number) for number in range(20)) + pgn(REVERSED))
    same = position_after("d4 d5 c4 e6 cxd5 exd5 Nc3 c6 e3")
    assert games_like(library, same) == Filter(pawns="8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8", either_colour=True)
    wider = games_like(library, position_after("d4 d5 c4 e6 cxd5 exd5 Nc3 c6 e3 a5"))
    assert wider.pattern == "8/1p3pp1/2p5/3p4/3P4/4P3/1P3PP1/8" and len(found(library, **wider._asdict())) == 21
    assert games_like(library, CHESS.read_position("4k2r/8/8/8/8/8/P7/R3K3 w - - 0 1")).material == "KRP v KR"


def test_a_search_in_slices_ends_with_the_whole_list(library, tmp_path, monkeypatch):
    for name in ("_FIRST_PIECE", "_PIECE"):
        monkeypatch.setattr(search, name, 2)
    for name in ("_FIRST_SECONDS", "_LATER_SECONDS"):
        monkeypatch.setattr(listing, name, -1)
    add(library, tmp_path, "".join(pgn(CARLSBAD if number % 2 else REVERSED, White=number) for number in range(6)))
    answers, wanted, slices = Answers(Listener()), Filter(pawns="carlsbad"), []
    for number in (1, 2, 3):
        request = MakeListing(number, frozenset([number]), wanted, Order.NUMBER, True, 0, continues=number - 1)
        slices.append(answers.answer(Where(library.folder), request))
    answers.answer(Where(library.folder), Close())
    assert [[row.id for row in one.pages[0]] for one in slices] == [[2], [4, 2], [6, 4, 2]]
    assert [one.share < 1 for one in slices] == [True, True, False]


def test_the_command_line_searches_and_excludes(library, tmp_path):
    ruy = "1. e4 e5 2. d3 d6 3. Nd2 Nf6 4. Be2 Be7 5. Nf1 {the Spanish way} h6 6. Ng3"
    add(library, tmp_path, pgn(CARLSBAD, "1-0") + pgn(REVERSED, Event="Blitz") + pgn(ruy))
    assert count("--manoeuvre", "Nb1-d2-f1-g3", "--text", "spanish", "--pattern", "8/4b3/8/8/8/6N1/8/8") == 1
    assert count("--pawns", "carlsbad", "--either-colour", "--not", "--result", "1-0") == 1
    assert count("--not", "--speed", "blitz", "--not", "--text", "way", "--player", "ana") == 1
    assert "--not needs" in command("search", "--not", status=1).stderr
    assert "8/8" in command("search", "--pattern", "8/8", status=2).stderr


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (read_pattern, "8/8/8/8/8/8/8/7", "not a placement"),
        (read_pattern, "8/8/8/8/8/8/8/7X", "“X”"),
        (read_pawns, "carlsberg", "carlsbad, isolani"),
        (read_manoeuvre, "Nb1", "not a manoeuvre"),
        (read_manoeuvre, "Nb1-d2-f2", "from d2 to f2"),
    ],
)
def test_a_refusal_names_its_cause(read, text, said):
    with pytest.raises(PotezaError, match=said):
        read(text)


@pytest.mark.parametrize("text", ["♘b1–d2—f1", "Nb1→d2!×f1+", " nb1 - d2:f1#!? "])
def test_a_manoeuvre_may_be_copied_from_a_book(text):
    assert read_manoeuvre(text) == read_manoeuvre("Nb1-d2-f1")
