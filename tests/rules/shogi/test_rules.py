import random

import pytest

from frontend.game.clock import Clock, TimeControl
from frontend.game.outcome import Ending, Outcome, Side
from frontend.message import PotezaError
from frontend.rules.formats import book_builder
from frontend.rules.shogi import spelling
from frontend.rules.shogi.book import Joseki
from tests.rules.shogi.helpers import ENTERED, PAWN_DROP_MATE, PERFTS, SHOGI, after, random_game


def perft(position, depth):
    moves = [gesture.move for gesture in position.gestures()]
    return len(moves) if depth == 1 else sum(perft(position.after(move), depth - 1) for move in moves)


@pytest.mark.parametrize(("sfen", "counts"), PERFTS)
def test_perft(sfen, counts):
    assert [perft(SHOGI.read_position(sfen), depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.parametrize(
    ("sfen", "move", "reason"),
    [
        (PAWN_DROP_MATE, "P*1b", "dropped to give mate"),
        ("4k4/9/9/9/9/9/4P4/9/4K4 b P 1", "P*5e", "one file"),
        ("4k4/9/9/9/9/9/9/9/4K4 b NL 1", "N*1b", "never move"),
        ("4k4/9/9/9/9/9/9/9/4K4 b NL 1", "L*1a", "never move"),
        ("4k4/9/9/9/9/9/9/9/4K4 b NL 1", "G*1e", "in hand"),
        ("4k4/9/9/9/9/9/9/9/4K4 b NL 1", "N*5i", "empty square"),
        ("4k4/9/4r4/9/9/9/9/4G4/4K4 b - 1", "5h4h", "pinned"),
        ("4k4/9/4r4/9/9/9/9/P8/4K4 b G 1", "G*1e", "is in check"),
        ("4k4/9/4r4/9/9/9/9/P8/4K4 b G 1", "P-9g", "is in check"),
        ("4k4/9/3r5/9/9/9/9/9/4K4 b - 1", "K-6i", "would be in check"),
        ("startpos", "7g7e", "does not move that way"),
        ("startpos", "2h2c", "in the way"),
        ("startpos", "7g7f+", "cannot promote"),
        ("startpos", "７六銀(77)", "no such piece on 7g"),
    ],
)
def test_an_illegal_try_says_why(sfen, move, reason):
    position = SHOGI.read_position(sfen)
    assert position.legal_move(move) is None
    with pytest.raises(PotezaError, match=reason):
        position.read_move(move)


def test_promotion_is_asked_for_only_where_it_is_optional():
    position = SHOGI.read_position("k8/8P/9/7P1/9/9/9/9/K8 b - 1")
    assert position.read_move("P-1a") == position.read_move("1b1a") == "1b1a+" and position.legal_move("1b1a") is None
    assert [position.read_move(text) for text in ("P-2c+", "p2c=", "２三歩", "23歩成")] == [
        "2d2c+",
        "2d2c",
        "2d2c",
        "2d2c+",
    ]
    with pytest.raises(PotezaError, match=r"P-2c\+.*P-2c=|P-2c=.*P-2c\+"):
        position.read_move("P-2c")


@pytest.mark.parametrize("seed", range(6))
def test_every_move_reads_back_from_every_notation(seed):
    rng = random.Random(seed)
    for node in random_game(rng, 120).head.path()[seed::12]:
        position = node.position
        for gesture in position.gestures():
            next_one, board = position.after(gesture.move), position.board()
            texts = [next_one.notation, next_one.spelt("japanese", {}), spelling.csa(board, gesture.move)]
            texts.append(spelling.kif(board, gesture.move, position.last_target))
            assert {position.read_move(text) for text in texts} == {gesture.move}, (position.fen(), texts)


def test_endings():
    shuffle = "5i5h 5a5b 5h5i 5b5a "
    assert after(shuffle * 2).outcome() is None
    assert after(shuffle * 3).outcome() == Outcome(None, Ending.REPETITION)
    chase = "8k/9/9/9/9/9/9/9/K6R1 b - 1"
    assert after("2i1i 1a2a 1i2i 2a1a " * 3, chase).outcome() == Outcome(Side.SECOND, Ending.PERPETUAL_CHECK)
    assert after("G*5b", "4k4/9/4P4/9/9/9/9/9/4K4 b G 1").outcome() == Outcome(Side.FIRST, Ending.MATE)
    stuck = SHOGI.read_position("8k/6G2/7G1/9/9/9/9/9/K8 w - 1")
    assert stuck.checked() is None and stuck.outcome().winner is Side.FIRST


def test_the_declaration_needs_all_its_conditions():
    assert SHOGI.read_position(ENTERED).declare() == Outcome(Side.FIRST, Ending.DECLARATION)
    assert SHOGI.read_position("4K4/9/9/9/9/9/9/6sss/1gggg+r+b+rk w 5p 1").declare().winner is Side.SECOND
    for sfen, reason in [
        (ENTERED.replace("6P", "5P"), "28 points.*not 27"),
        (ENTERED.replace("SSS6", "SS7").replace("6P", "9P"), "ten other pieces"),
        (ENTERED.replace("SSS6/9", "1SSS5/r8").replace("+B+R", "+B+B"), "in check"),
        ("startpos", "king must be"),
    ]:
        with pytest.raises(PotezaError, match=reason):
            SHOGI.read_position(sfen).declare()


@pytest.mark.parametrize(
    ("sfen", "reason"),
    [
        ("9/9/9/9/9/9/9/9/9 b - 1", "no king"),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1", "more than one king"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 3R 1", "more pieces"),
        ("4k4/9/9/9/P8/P8/9/9/4K4 b - 1", "two pawns"),
        ("4k4/N8/9/9/9/9/9/9/4K4 b - 1", "never move"),
        ("4k4/4R4/9/9/9/9/9/9/4K4 b - 1", "not to move is in check"),
        ("4k4/9/9/9/9/9/9/4K4 b - 1", "nine ranks"),
        ("4k4/9/9/9/9/9/9/9/4K4 b K 1", "in hand"),
    ],
)
def test_an_impossible_position_is_explained(sfen, reason):
    with pytest.raises(PotezaError, match=reason):
        SHOGI.read_position(sfen)


def test_gote_gives_the_handicap_and_moves_first():
    assert all(SHOGI.read_position(sfen).side is Side.SECOND for sfen in SHOGI.handicaps.values())
    assert SHOGI.handicaps["Rook and lance"].startswith("lnsgkgsn1/7b1/")


def test_byoyomi_comes_back_each_move_and_is_not_saved_up():
    now = [0]
    control = TimeControl.parse("10b5")
    clock = Clock((control, control), lambda: now[0])
    dials = []
    for seconds in (4, 8, 1, 4.9):
        clock.start(Side.FIRST)
        now[0] += seconds
        assert not clock.is_out_of_time(Side.FIRST)
        clock.stop()
        clock.credit_move(Side.FIRST)
        dials.append(control.displayed_time(clock.left(Side.FIRST)))
    clock.start(Side.FIRST)
    now[0] += 5.1
    assert dials == [6, 5, 5, 5] and clock.is_out_of_time(Side.FIRST) and str(control) == "10b5"


def test_a_book_is_built_read_edited_and_searched_on_the_disk(tmp_path, monkeypatch):
    builder, path = book_builder(SHOGI), tmp_path / "own.db"
    games = [random_game(random.Random(seed), 10) for seed in range(30)]
    for game in games:
        builder.add(game)
    path.write_bytes(builder.contents())
    positions = [node.position for game in games for node in (game.root, *game.head.path())]
    in_memory = [Joseki(path).moves(position) for position in positions]
    assert sum(weight for _, weight in in_memory[0]) == 60 and all(in_memory[:10])
    with monkeypatch.context() as patch:
        patch.setattr("frontend.rules.shogi.book._LARGEST_READ_WHOLE", 0)
        assert [Joseki(path).moves(position) for position in positions] == in_memory

    last = games[0].head.position
    move = last.gestures()[0].move
    for weight, expected in ((7, [(move, 7)]), (2, [(move, 2)]), (None, [])):
        path.write_bytes(Joseki(path).with_weight(last, move, weight))
        assert Joseki(path).moves(last) == expected
    assert [Joseki(path).moves(position) for position in positions] == in_memory


def test_a_book_as_others_write_it_and_a_damaged_one(tmp_path):
    path, start = tmp_path / "other.db", SHOGI.start()
    moves = "7g7f 3c3d 12 32 5\r\n2g2f none none none\r\n"
    text = f"\ufeff#YANEURAOU-DB2016 1.00\r\n// note\r\nsfen {start.fen()[:-1]}0\r\n{moves}"
    path.write_bytes(text.encode())
    assert Joseki(path).moves(start) == [("7g7f", 5), ("2g2f", 1)]
    path.write_bytes(f"{text}e2e4 none 0 0 1".encode())
    with pytest.raises(PotezaError, match=r"other\.db, line 6.*e2e4"):
        Joseki(path)
