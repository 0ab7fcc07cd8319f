"""Lines and games past the size limits are refused by name, and what follows them is still read."""

import contextlib
import gzip
import io
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from frontend.library.importing.inputs import find_inputs
from frontend.library.listener import Listener
from frontend.message import PotezaError
from frontend.rules import limits, rules_for, text_file
from frontend.rules.chess.pgn import splitter
from frontend.rules.files import open_source
from frontend.rules.formats import formats_of, open_book
from frontend.rules.suite import Suite
from frontend.training.puzzle_files import import_puzzles
from frontend.training.puzzles import Puzzles
from tests.helpers import CHESS

LIMIT = 2**20
GAMES = {
    "a.pgn": ('[Event "A"]\n\n1. e4 *\n\n', '[Event "B"]\n\n1. d4 {%s} *\n\n'),
    "a.kifu": ("手合割：平手\n1 ７六歩(77)\n2 投了\n", "手合割：平手\n1 ２六歩(27)\n*%s\n2 投了\n"),
    "a.ki2u": ("手合割：平手\n▲７六歩\n", "手合割：平手\n▲２六歩\n*%s\n"),
    "a.csa": ("V2.2\nPI\n+\n+7776FU\n%TORYO\n", "V2.2\nPI\n+\n+2726FU\n'%s\n%%TORYO\n"),
    "a.sfen": ("position startpos moves 7g7f\n", "position startpos moves %s\n"),
}


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    for module in (limits, splitter):
        monkeypatch.setattr(module, "MAX_GAME_BYTES", LIMIT)


@contextlib.contextmanager
def little_memory():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < 12 * LIMIT
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("way", ["archive", "standard input"])
def test_a_long_line_costs_only_its_game(tmp_path, monkeypatch, name, way):
    good, bad = GAMES[name]
    open_source(Path(name), contents=good.encode())  # This loads the reader.
    data = (good + bad % ("a" * 24 * LIMIT) + good).encode()
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(data, 1))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    with little_memory():
        source = find_inputs([path if way == "archive" else Path("-")], pytest.fail)[0].open(None)
        readings, entries = list(source.readings()), [entry for entry, _ in source.spans()]
    assert [bool(one.game) for one in readings] == [True, False, True]
    line = good.count("\n") + 1
    assert f"line {line}, game 2: the game is larger than the limit of 1 MB" in str(readings[1].damage[0][1])
    assert (entries[2].line, entries[2].end) == (line + bad.count("\n"), len(data))


def test_a_shogi_game_of_too_many_lines_or_moves(monkeypatch):
    good, bad = GAMES["a.kifu"]
    source = open_source(Path("a.kifu"), contents=(good + bad % ("a\n*" * 100) + good).encode())
    first, long, _ = (one.game for one in source.readings())
    monkeypatch.setattr(limits, "MAX_SHOGI_LINES", 100)
    assert "more than 100 lines" in str(list(source.readings())[1].damage[0][1])
    for write in (lambda: source.write_with(io.BytesIO(), None, first), lambda: source.format.write(long)):
        with pytest.raises(PotezaError, match="more than 100 lines"):
            write()
    source = open_source(Path("a.sfen"), contents=b"startpos moves 7g7f 3c3d 2g2f\n")
    [whole] = source.readings()
    monkeypatch.setattr(limits, "MAX_MOVES", 2)
    [cut] = source.readings()
    assert cut.game.end.ply == 2 and "the game has more than" in str(cut.damage[0][1])
    for one in formats_of(source.rules):
        with pytest.raises(PotezaError, match="cannot be written"):
            one.write(whole.game)


@pytest.mark.parametrize(
    ("name", "good"),
    [
        ("a.csv", "a,r5k1/5ppp/8/8/8/8/P4PPP/3R2K1 b - - 0 30,a8a2 d1d8\n"),
        ("a.epd", "r3k3/8/8/3N4/8/8/4P3/4K3 w - - bm Nc7+;\r"),
    ],
)
def test_a_long_line_among_puzzles(tmp_path, name, good):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(("a" * 24 * LIMIT + "\r\n" + good + "x").encode(), 1))
    said = []
    with contextlib.closing(Puzzles()) as store, little_memory():
        assert import_puzzles(store, path, Listener(problem=said.append)) == (1, 0)
    assert "line 1: the line is longer than the limit" in str(said[0]) and "line 3" in str(said[1])


def test_a_long_line_in_a_suite_or_a_book(tmp_path):
    (suite := tmp_path / "a.epd").write_bytes(b"4k3/8/8/8/8/8/4P3/4K3 w - -\n" + b"a" * 24 * LIMIT)
    (book := tmp_path / "a.db").write_bytes(b"#YANEURAOU-DB2016 1.00\n" + b"a" * 24 * LIMIT)
    shogi = rules_for("shogi")
    with little_memory(), pytest.raises(PotezaError, match="line 2: the line is longer"):
        Suite(CHESS, suite, 1)
    with little_memory(), pytest.raises(PotezaError, match="a line that is longer than the limit"):
        open_book(shogi, book)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_and_letters_are_whole_wherever_a_piece_ends(monkeypatch, end):
    lines = ["č" * length for length in (1, 0, 2, 3, 9, 0, 0, 4, 5, 30, 6)]
    data = ("\ufeff" + end.join(lines)).encode("utf-16-le")
    for size in range(4, 24, 2):
        monkeypatch.setattr(text_file, "_CHUNK_BYTES", size)
        file = text_file.TextFile(Path("a.txt"), contents=data)
        assert list(file.numbered_lines()) == [one for one in enumerate(lines, 1) if one[1]]
        assert b"".join(file.as_stored(file.pieces(0))) == data


def test_a_zip_files_list_is_read_once(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "many.zip", "w") as archive:
        for number in range(20):
            archive.writestr(f"{number}.pgn", f'[Round "{number}"]\n\n1. e4 *\n')
    opened = []
    monkeypatch.setattr(zipfile, "ZipFile", lambda file, real=zipfile.ZipFile: opened.append(file) or real(file))
    games = [next(one.open(None).readings()).game for one in find_inputs([path], pytest.fail)]
    assert [game.tags["Round"] for game in games] == list(map(str, range(20))) and opened == [path]
