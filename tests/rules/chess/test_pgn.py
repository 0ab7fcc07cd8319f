"""Reading and writing PGN. python-chess and pgn-extract are the independent readers."""

import io
import json
import random
import subprocess
from pathlib import Path

import chess
import chess.pgn
import pytest

from frontend.game.notes import Notes
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.rules import limits, rules_for
from frontend.rules.chess.pgn import movetext, splitter, writer
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from tests.helpers import CHESS, TESTS, poteza, program, public

DATA = TESTS / "data/pgn"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))
FENS = json.loads((DATA / "fens.json").read_text(encoding="utf-8"))
CLEAN = (DATA / "clean.pgn").read_text("utf-8")


def read(data, encoding=None):
    """The games, and all the damage as one text."""
    source = open_source(Path("test.pgn"), encoding, data.encode() if isinstance(data, str) else data)
    try:
        readings = list(source.readings())
    except PotezaError as error:
        return [], str(error)
    assert len(list(source.entries())) == len(readings)
    return [one.game for one in readings if one.game], "\n".join(
        str(text) for one in readings for _, text in one.damage
    )


def converted(data):
    games, damage = read(data)
    assert not damage
    return "".join(map(write_game, games))


def describe(game):
    peer = chess.pgn.read_game(io.StringIO(write_game(game)))
    assert not peer.errors
    nodes = [game.root, *game.root.descendants()]
    return {
        "white": game.tags.get("White", "?"),
        "black": game.tags.get("Black", "?"),
        "result": peer.headers["Result"],
        "mainline_uci": [move.uci() for move in peer.mainline_moves()],
        "final_fen": peer.end().board().fen(),
        "chess960": peer.board().chess960,
        "move_nodes": len(nodes) - 1,
        "nags": sorted(glyph for node in nodes for glyph in node.notes.glyphs),
        "comments": [comment for node in nodes for comment in node.notes.lead + node.notes.comments],
        "clocks": [node.notes.clock for node in game.root.continuation()],
        "evals_white": [node.eval() and str(node.eval().white()) for node in peer.mainline()],
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_samples(name):
    expected = EXPECTED[name]
    games, damage = read((DATA / name).read_bytes())
    assert bool(damage) == ("error_must_name" in expected)
    assert all(word in damage for word in expected.get("error_must_name", []))
    wanted = expected.get("games", expected.get("salvageable_games"))
    assert len(games) == len(wanted)
    for game, facts in zip(games, wanted, strict=True):
        kept = {"comments": ["not h4 ("]} if name == "semicolon_percent.pgn" else {}
        assert {key: describe(game)[key] for key in facts} == facts | kept


@pytest.mark.parametrize("case", FENS, ids=lambda case: case["kind"])
def test_fens(case):
    if "fen" in case:
        assert CHESS.read_position(case["text"]).fen() == case["fen"]
    else:
        with pytest.raises(PotezaError, match=case["error_must_name"][0]):
            CHESS.read_position(case["text"])


UNTIDY = [
    ("O-O-O", "0–0–0"), ("O-O ", "OO "), ("O-O ", "O - O "), ("O-O-O", "О-О-О"), ("1-0", "1–0"), ("1-0", "1:0"),
    ("0-1", "0 - 1"), ('"', "”"), ('"', "'"), ('"', ""), ("[", "[ "), (' "', '"'), ("\n", " \t\n"), ("\n", "\r\r\n"),
    ("\n", "\n\n"), (". ", "."), (". ", " "), (". ", ") "), ("Nf3", "nf3"), ("Nf3", "♞ f3"), ("Nf3", "Ng1–f3"),
    ("Nf3", "N\0f3"), (" e5", " ... e5"), (" e5", " 1...e5"), (" e5 ", " e5, "), ("1-0\n\n", "1-0\n\nRound 2\n"),
    ("\n\n[", "\n\x1a\n\ufeff["), ("\n\n[", " ["), ("[Event", "[event"), ("\n[Site", "\n  [Site"), ("\n", "\x0c\n"),
    (" 1-0\n", "\n"), ('Open"]', 'Open"'), ("\n", "\u2028"), ("\n", "\u200b\n"),
]  # fmt: skip


@pytest.mark.parametrize(("old", "new"), UNTIDY)
def test_untidy_files_read_like_clean_ones(old, new):
    assert converted(CLEAN.replace(old, new)) == converted(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_wide_encodings(encoding):
    assert converted(CLEAN.encode(encoding)) == converted(CLEAN)


@pytest.mark.parametrize("move", ["b8Q", "b8=q", "b8(Q)", "b8/Q", "b8 = Q", "b7-b8=♕", "b7b8q", "b8=Q+!"])
def test_spellings_of_promotion(move):
    assert "1. b8=Q+" in converted(f'[FEN "7k/1P6/8/8/8/8/8/K7 w - - 0 1"]\n1. {move} Kh7 *')


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1. e4 e5 2. Nf3 3. d5 *", "missing"),
        ("1. e4 e5 4. Bc4 *", "does not follow"),
        ("1. e4 e5 (2. d6) *", "missing"),
        ("1. e4 e5 2. N f3 N c6 *", "N f3"),
        ("1. e4 {good e5 2. Nf3 {ok} Nc6 *", "never closed"),
        ("1. e4 e5 (1... c5 2. Nf3 *", "never closed"),
        ("1. e4 e5 ) 2. Nf3 *", "closes no"),
        ("1. e4 e5 1-0 2. Nf3", "follow the result"),
        ("1. e4 brilliant e5 *", "brilliant"),
        ("1. e4 } e5 *", "}"),
        ('[Result "1-0"] 1. e4 0-1', "contradicts"),
        ("1. e4 " + "(1. d4 " * 5000, "200 levels"),
        ("1. e4 {" + "x" * 34_000_000 + "}", "32 MB"),
    ],
    ids=range(13),
)
def test_damage_is_located_and_the_next_game_opens(text, words):
    games, damage = read(f'[Event "Bad"]\n{text}\n\n{CLEAN}')
    assert words in damage and "test.pgn, line" in damage and "game 1" in damage
    assert "".join(map(write_game, games[-2:])) == converted(CLEAN)


def test_games_without_tags_and_tags_without_games():
    assert len(read("My games\n1. e4 e5 1-0\n1. d4 *\n\n1. c4 1/2-1/2")[0]) == 3
    assert len(read('[Event "a"]\n[White "b"]\n\n[Event "c"]\n\n1. e4 {see\n[Event "x"]\n} *')[0]) == 2


def test_an_encoding_can_be_given(tmp_path):
    (tmp_path / "greek.pgn").write_bytes('[White "Παύλος"]\n1. e4 *'.encode("cp1253"))
    assert "Παύλος" in poteza("convert", tmp_path / "greek.pgn", "--encoding", "cp1253").stdout
    assert read('[White "表能"]\n1. e4 *'.encode("shift_jis"), "shift_jis")[0][0].tags["White"] == "表能"


def test_convert_reports_damage_and_prints_the_rest():
    done = poteza("convert", DATA / "bad_illegal_move.pgn")
    assert done.returncode == 1 and done.stdout.count("[Event") == 2
    assert "bad_illegal_move.pgn, line 9, game 1" in done.stderr and "Qd5" in done.stderr
    assert poteza("convert", DATA / "title_line.pgn").returncode == 0
    assert "no such file" in poteza("convert", "nothing.pgn").stderr


def test_public_games_open_and_pgn_extract_accepts_ours(tmp_path):
    text = ""
    for path in sorted(public("pgn").iterdir()):
        games, damage = read(path.read_bytes())
        is_variant = "-zh-" in path.name or "antichess" in path.name
        assert ("is not supported" in damage and not games) if is_variant else (games and not damage), path
        text += "".join(map(write_game, games))
    assert_pgn_extract_accepts(text, tmp_path)


def test_pgn_extract_accepts_what_we_write_of_the_samples(tmp_path):
    paths = sorted([*DATA.glob("*.pgn"), *DATA.with_name("faults").glob("*.pgn")])
    games = [game for path in paths for game in read(path.read_bytes())[0]]
    assert len(games) > 60
    assert_pgn_extract_accepts("".join(map(write_game, games)), tmp_path)


def assert_pgn_extract_accepts(text, tmp_path):
    (tmp_path / "all.pgn").write_text(text, encoding="utf-8")
    command = [program("pgn-extract"), "-s", "--allownullmoves", tmp_path / "all.pgn"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.stderr == "" and done.stdout.count("[Event ") == text.count("[Event ")


WORDS = [
    "a",
    "Žiga",
    '"quoted"',
    "back\\slash",
    "[Event",
    '"x"]',
    "%",
    ";",
    "(",
    ")",
    "1-0",
    "1.",
    "[%clk 0:01:02]",
    "long" * 25,
]


def random_game(rng, moves=40):
    def text(separators=" "):
        return "".join(rng.choice(WORDS) + rng.choice(separators) for _ in range(rng.randint(1, 25))).strip()

    game = Game(rules_for(rng.choice(["chess", "chess960"])).start(), {"White": text(), "Annotator": text()})
    nodes = [game.root]
    for _ in range(moves):
        parent = nodes[-1] if rng.random() < 0.7 else rng.choice(nodes)
        if gestures := parent.position.gestures():
            nodes.append(node := game.add(parent, rng.choice(gestures).move, again=True))
            lead = (text(),) if node.siblings[0] is not node and rng.random() < 0.3 else ()
            comments = tuple(text("     \n") for _ in range(rng.choice([0, 0, 1, 2])))
            node.notes = Notes(comments, tuple(rng.sample(range(1, 140), rng.choice([0, 0, 2]))), lead)
    return game


def shape(game):
    return [(node.position.fen(), len(node.children), node.notes) for node in (game.root, *game.root.descendants())]


@pytest.mark.parametrize("seed", range(30))
def test_any_tree_survives_writing_and_reading(seed):
    game = random_game(random.Random(seed))
    text = write_game(game)
    [again, _], damage = read(text + text)
    assert not damage and shape(again) == shape(game) and game.tags.items() <= again.tags.items()
    assert not chess.pgn.read_game(io.StringIO(text)).errors


def test_braces_and_line_ends_cannot_break_the_output():
    game = Game(CHESS.start(), {"White": 'a"]\n[Black "b', "Bad name": "x"})
    game.add(game.root, "e2e4").notes = Notes(("} 1... e5 {",))
    [again], damage = read(write_game(game))
    assert not damage and again.tags["Black"] == "?" and len(list(again.root.descendants())) == 1


@pytest.mark.parametrize("seed", range(10))
def test_mangled_bytes_never_raise(seed):
    rng, samples = random.Random(seed), [path.read_bytes() for path in sorted(DATA.glob("*.pgn"))]
    for _ in range(150):
        data = bytearray(rng.choice(samples) + rng.choice(samples))
        for _ in range(rng.randint(1, 12)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randint(0, 6)] = rng.choice(
                [rng.randbytes(2), bytes([rng.choice(b'{}()[]"\\;%$*\n')]) * 2, b""]
            )
        games, _ = read(bytes(data))
        assert len(read("".join(map(write_game, games)))[0]) == len(games)


@pytest.mark.parametrize(
    "unit", ["{", "}", "(", "[", '[a "', "1.", " ", "\n", '"', "{a} ", "; \n", "[Event ", "{a{", "-", "\n{"]
)
def test_long_runs_do_not_hang_the_reader(unit):
    for text in (unit * 30_000, f'[Event "a"]\n1. e4 {unit * 30_000}'):
        games, damage = read(text)
        assert games or damage


def test_a_game_with_old_mac_line_ends_does_not_swallow_the_next():
    first, second = '[Event "a"]\n\n1. e4 *\n\n', '[Event "b"]\n\n1. d4 *\n\n'
    assert converted(first.replace("\n", "\r") + second * 2) == converted(first + second * 2)


def test_a_million_carriage_returns_are_only_blank_lines():
    assert converted(CLEAN.replace("1. e4", "1. e4" + "\r" * 1_000_000, 1)) == converted(CLEAN)


def test_games_are_found_across_the_edges_of_reads(monkeypatch):
    monkeypatch.setattr(splitter, "_CHUNK", 1000)
    assert converted(f"{CLEAN}\n" * 60) == converted(CLEAN) * 60


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250"])
def test_saving_one_game_leaves_the_others_as_they_were(tmp_path, encoding):
    before, after = (
        "Žiga's games\r\n" + (DATA / "bad_typo_move.pgn").read_text("utf-8"),
        (DATA / "figurine.pgn").read_text("utf-8"),
    )
    after = after if encoding != "cp1250" else CLEAN
    path = tmp_path / "many.pgn"
    path.write_bytes((before + '[Event "Mine"]\n\n1. d4 *\n\n' + after).encode(encoding))
    source = open_source(path)
    entry = list(source.entries())[1]
    game, target = source.read(entry).game, io.BytesIO()
    game.add(game.root.end(), "d7d5").notes = Notes(("čudno",))
    source.write_with(target, entry, game)
    text = target.getvalue().decode(encoding)
    assert text.startswith(before) and text.endswith(after) and "d5 {čudno}" in text and text.count("Mine") == 1


def test_joined_and_titled_files():
    assert converted(CLEAN.replace("\n", "\r") + CLEAN) == converted(CLEAN) * 2
    assert converted("Game 1\n1. e4 1-0\n\nGame 2\n1. d4 *").count("[Event") == 2
    assert "{c} 1. e4" in converted('[Event "a"]\n{c}\n[White "W"]\n\n1. e4 *')
    assert "1... Kd7" in converted("4k3/8/8/8/8/8/8/R3K3 b - - 0 1\n1... Kd7")


def test_a_game_of_five_megabytes_is_written_and_read():
    game = Game(CHESS.start())
    game.add(game.root, "e2e4").notes = Notes(("many words " * 500_000 + "end",))
    [again], damage = read(write_game(game))
    assert not damage and shape(again) == shape(game)


@pytest.mark.parametrize("limit", ["MAX_GAME_BYTES", "MAX_MOVES", "MAX_NESTING"])
def test_the_writer_refuses_what_the_reader_would(monkeypatch, limit):
    [game], _ = read("1. e4 (1. d4 d5 (1... Nf6 2. c4 (2. Nf3))) *")
    fitting = {"MAX_GAME_BYTES": len(write_game(game).replace("\n", "\r\n")), "MAX_MOVES": 6, "MAX_NESTING": 3}[limit]
    for module in (limits, writer, splitter, movetext):
        monkeypatch.setattr(module, limit, fitting, raising=False)
    assert read(write_game(game))[1] == ""
    monkeypatch.setattr(limits if limit == "MAX_GAME_BYTES" else writer, limit, fitting - 1)
    with pytest.raises(PotezaError, match="cannot be written"):
        write_game(game)


@pytest.mark.parametrize("seed", range(5))
def test_moves_without_their_signs_are_written_as_python_chess_writes_them(seed):
    rng, board, moves = random.Random(seed), chess.Board(), []
    while len(moves) < 300 and not board.is_game_over():
        moves.append(board.san_and_push(rng.choice(list(board.legal_moves))))
    bare = (move.rstrip("+#").replace("x", "") if move[0] in "QRBN" else move for move in moves)
    game = read_game(f"1. {' '.join(bare)} *").game
    assert [node.position.notation for node in game.root.continuation()] == moves


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize("order", [("Round", "White"), ("White", "Event"), ("Event", "Round", "White")])
def test_games_of_tags_alone_keep_their_own_tags(gap, order):
    games, damage = read(gap.join("\n".join(f'[{tag} "{number}"]' for tag in order) for number in "123"))
    assert not damage and [[game.tags[tag] for tag in order] for game in games] == [[one] * len(order) for one in "123"]


@pytest.mark.parametrize(
    "markup", ["[pgn]{}[/pgn]", "[PGN height=500]\n{}\n[/PGN]", "<pre>{}</pre>", "```pgn\n{}\n```"]
)
def test_a_game_from_a_forum(markup):
    for text in (CLEAN.strip(), "1. e4 e5 2. Nf3"):
        assert converted(markup.format(text)) == converted(text)


def test_move_1_begins_a_game_only_outside_comments_and_variations():
    assert [game.end.ply for game in read("1. e4 e5 2. Nf3\n1. d4 d5\n\n1. c4")[0]] == [3, 2, 1]
    games, damage = read("1. e4 e5\n\n{Intro} 1. c4 c5\n\n1 Nf3 Nf6 2 g3\n1) d4 d5")
    assert not damage and [game.end.ply for game in games] == [2, 2, 3, 2]
    [game], damage = read("1. e4 (\n\n1. d4) e5 {or\n\n1. c4} 2. Nf3")
    assert not damage and game.end.ply == 3


@pytest.mark.parametrize("name", ["Regular", "normal", "Standard", "chess", "From Position"])
def test_names_of_ordinary_chess(name):
    assert "1. e4" in converted(f'[Variant "{name}"]\n\n1. e4 *')


def test_the_counters_of_an_epd():
    text = '8/7k/8/8/8/8/R6K/8 w - - c0 "hmvc 5"; fmvn 70; hmvc 96;'
    assert CHESS.read_position(text).fen().endswith(" 96 70")
