"""The quick way of reading plain shogi games is held to the ordinary reader."""

import os
import random
import re
from pathlib import Path
from unittest import mock

import pytest
from rsshogi.core import Board

from frontend.game.tree import Game
from frontend.library.importing.reading import Reader
from frontend.library.storing.lines import positions
from frontend.library.storing.shogi_coding import ShogiCoding
from frontend.rules.files import open_source
from frontend.rules.shogi import sfen, spelling
from frontend.rules.shogi.files import source as shogi_source
from frontend.rules.shogi.files.csa import CSA
from frontend.rules.shogi.files.endings import END_MARKERS
from frontend.rules.shogi.files.kif import KIF
from tests.rules.shogi.helpers import CROWDED, DATA, PAWN_DROP_MATE, SHOGI

NOTHING = re.compile(rb"(?!)")
STARTS = [*[sfen.START] * 30, *sfen.KIF_STARTS.values(), *[CROWDED, PAWN_DROP_MATE, CROWDED[:-1] + "58"] * 4]
REPETITION = ["2h3h", "8b7b", "3h2h", "7b8b"] * 3
PERPETUAL_CHECK = ("7k1/9/9/9/9/9/9/9/K7R b - 1", ["1i2i", "2a1a", "2i1i", "1a2a"] * 3)
COMMENTS = ["好手", "", " two  spaces ", "\u3000字下げ\u3000", "* 30 +7776FU", "*解析 0", "[%eval 0.5]", "a\tb", "[#]"]
SCRAPS = [
    *"0159７六同　歩と成打不()+-*&#'%,:/ \t\n\r\x00TFU",
    *(
        "投了\n",
        "\n変化：2手\n2 ８四歩(83)\n",
        "\n変化：3手\n",
        "\n手合割：香落ち\n",
        "\nT5\n",
        "\nT1.5\n",
        "\n%TORYO\n",
    ),
    *("\n先手：Other\n", "\nprose\n", "\n&mark\n", "\n# remark\n", "\n'note\n", "\n▲７六歩\n", " resign"),
]


def random_moves(rng):
    """Returns a start, and each move in KIF, CSA and USI. A few of the moves are illegal."""
    start, forced = rng.choice([*[(rng.choice(STARTS), [])] * 8, (sfen.START, REPETITION), PERPETUAL_CHECK])
    board, moves, target = Board(start), [], None
    for ply in range(len(forced) or rng.choice((0, 1, 2, 3, 10, 60))):
        if not (legal := [move.to_usi() for move in board.legal_moves()]):
            break
        sharp = [move for move in legal if move[2:4] == target or move[-1] == "+" or "*" in move]
        move = forced[ply] if forced else rng.choice(sharp if sharp and rng.random() < 0.4 else legal)
        moves.append((spelling.kif(board, move, target), spelling.csa(board, move), move))
        board.apply_usi(move)
        target = move[2:4]
    if moves and rng.random() < 0.2:
        moves.insert(rng.choice((len(moves), rng.randrange(len(moves)))), rng.choice(moves))
    return start, moves


def notes(rng, sign, share):
    return [sign + rng.choice(COMMENTS[: 6 if rng.random() < 0.9 else None]) for _ in range(3) if rng.random() < share]


def kif(rng, start, moves):
    head = KIF.write(Game(SHOGI.read_position(start), {"Sente": "羽生", "Date": "2020.05.01"})).split("\n")[:-2]
    share, has_times = rng.choice((0, 0, 0.2)), rng.random() < 0.7
    lines = [*head, *notes(rng, "*", share)]
    ending = rng.choice(["投了", "反則勝ち", "千日手", rng.choice(END_MARKERS).kif])
    for number, move in enumerate([*(move for move, _, _ in moves), ending], 1):
        move = move.replace(*rng.choice([("龍", "竜"), ("玉", "王"), ("同\u3000", "同"), ("角(", "角不成("), ("", "")]))
        time = f"  ({rng.choice((0, 0, 1, 75)):2}:{rng.choice((0, 7)):02}/00:00:00)" * has_times
        lines += [f"{number:4} {move}{time}" if move else "", *notes(rng, "*", share)]
    return [*lines, rng.choice(("", "", "", f"まで{len(moves)}手で先手の勝ち", "まで9手で千日手"))]


def csa(rng, start, moves):
    head = CSA.write(Game(SHOGI.read_position(start), {"Gote": "Engine", "Event": "Test"})).split("\n")[:-2]
    share, time = rng.choice((0, 0, 0.2)), rng.choice(("", "\nT{}", "\nT{}", ",T{}"))
    lines = [*head, *notes(rng, "'", share)]
    for _, move, _ in moves:
        lines += [move + time.format(rng.choice((0, 3, 4000))), *notes(rng, "'*", share)]
    ending = rng.choice(["TORYO", "ILLEGAL_MOVE", "SENNICHITE", rng.choice(END_MARKERS).csa or "+ILLEGAL_ACTION"])
    return [*lines, f"%{ending}", rng.choice(("", "T2", "'summary:toryo:a win:b lose", "'$END_TIME:2020/05/01")), "/"]


def usi(rng, start, moves):
    position = rng.choice(("position ", "")) + ("startpos" if start == sfen.START else f"sfen {start}")
    ending = rng.choice(("", "", " resign", " rep_draw", " win", " other", "\n# remark", "\n7g7f"))
    return [f"{position} moves {' '.join(move for _, _, move in moves)}{ending}"]


def random_text(rng, write):
    text = "\n".join([*write(rng, *random_moves(rng)), ""])
    for _ in range(rng.choice((0, 0, 1, 2))):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice([*SCRAPS, "", "", ""]) + text[at + rng.choice((0, 0, 1, 1, 4)) :]
    return text.replace("\n", rng.choice(("\n", "\r\n")))


def read(name, data, is_ordinary):
    """The ordinary way takes no short cut, whether in finding the games, decoding them or reading them."""
    source, reports = open_source(Path(name), contents=data), []
    if is_ordinary:
        source.plain_game = lambda data: None
        source._lines_of = lambda data: [source._tidy(line) for line in shogi_source._LINE.findall(data)]
    reader = Reader(source, lambda entry, reading: reports.append((entry, str(reading.damage), reading.skipped)))
    with mock.patch.dict(shogi_source._AMONG_MOVES, {KIF: NOTHING, CSA: NOTHING} if is_ordinary else {}):
        return list(reader.records(source.spans())), reports


def assert_read_alike(name, data):
    """Returns how many of the games are plain."""
    ordinary, ours = read(name, data, is_ordinary=True), read(name, data, is_ordinary=False)
    for expected, record in zip(ordinary[0], ours[0], strict=True):
        assert record == expected, data[expected.entry.start : expected.entry.end]
    assert ours[1] == ordinary[1]
    source = open_source(Path(name), contents=data)
    return sum(source.plain_game(data) is not None for _, data in source.spans())


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "3"))))
@pytest.mark.parametrize("write", [kif, csa, usi])
def test_random_games_with_random_mistakes(write, seed):
    rng = random.Random(seed)
    first = "\n".join([*write(rng, sfen.START, []), ""])  # It has no mistake, since it tells the file's format.
    text = first + "".join(random_text(rng, write) for _ in range(100))
    assert 5 < assert_read_alike(f"games.{write.__name__}", text.encode(rng.choice(("utf-8", "cp932")))) < 100


@pytest.mark.parametrize(
    "text",
    [
        "1 ７六歩(77) ( 0:03/00:00:03)\n*初手\n2 ３四歩(33)\n3 ２二角成(88)\n4 同　銀(31)\n5 ４五角打\n6 投了\n",
        "先手：A\n1 ７六歩(77)\n2 ３四歩(33)\n3 ７四歩(76)\n4 反則勝ち\n",
        "N+A\nPI\n+\n+7776FU\nT3\n'** 30 -3334FU\n-3334FU,T1\n+8822UM\n-3122GI\n+0045KA\n%TORYO\n",
        f"position startpos moves {' '.join(REPETITION)} rep_draw\n",
        f"position sfen {PERPETUAL_CHECK[0]} moves {' '.join(PERPETUAL_CHECK[1])} rep_draw\n",
    ],
)
def test_usual_games_are_plain(text):
    assert assert_read_alike("game.txt", text.encode()) == 1


def test_the_sample_files():
    assert sum(assert_read_alike(file.name, file.read_bytes()) for file in DATA.iterdir()) > 0


def test_a_line_has_the_keys_of_its_positions():
    rng, coding = random.Random(1), ShogiCoding()
    for start in STARTS[-15:]:
        line = [SHOGI.read_position(start)]
        while len(line) < 30 and (gestures := line[-1].gestures()):
            line.append(line[-1].after(rng.choice(gestures).move))
        codes = [coding.code(position.parent, position.move) for position in line[1:]]
        assert coding.index_keys(line[0], codes) == set(map(coding.index_key, line))
        assert [one.fen() for one in positions(line[0], codes)] == [one.fen() for one in line]
