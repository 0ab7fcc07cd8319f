"""tsshogi, the reader of the program ShogiHome, must read what we write as we do."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from frontend.game.notes import Notes
from frontend.game.outcome import Ending, Outcome, Side
from frontend.rules.formats import write_game
from frontend.rules.shogi.files.csa import CSA
from frontend.rules.shogi.files.kif import KIF
from frontend.rules.shogi.sfen import KIF_STARTS
from tests.helpers import TESTS, missing, poteza, program
from tests.rules.shogi.helpers import CROWDED, DATA, SHOGI, main_line, random_game, read

MODULES = TESTS.parent / ".venv/node/node_modules"
MOVER_LOSES = {"resign", "mate", "timeout", "foulLose", "loseByDefault"}
MOVER_WINS = {"foulWin", "enteringOfKing", "winByDefault"}


def tsshogi(texts):
    node = program("node")
    if not (MODULES / "tsshogi").exists():
        missing("needs `npm install --prefix .venv/node tsshogi`")
    done = subprocess.run(
        [node, Path(__file__).with_name("read_with_tsshogi.cjs")],
        input=json.dumps(texts),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"NODE_PATH": str(MODULES)},
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def result_of(theirs, game):
    mover, ending = game.root.end().position.side, theirs.get("ending")
    if ending in MOVER_LOSES | MOVER_WINS:
        return Outcome(mover if ending in MOVER_WINS else mover.other, Ending.UNSTATED).result
    return "1/2-1/2" if ending in ("impass", "repetitionDraw") else "*"


def assert_read_alike(games):
    texts = [(one.name, one.write(game)) for game in games for one in (KIF, CSA)]
    for index, theirs in enumerate(tsshogi(texts)):
        game, (name, text) = games[index // 2], texts[index]
        assert "error" not in theirs, text
        assert theirs["start"] == game.root.position.fen().rpartition(" ")[0], text
        assert theirs["main_line"] == main_line(game), text
        assert theirs["seconds"] == [int(node.notes.duration("emt") or 0) for node in game.root.continuation()]
        assert theirs["ending_seconds"] == (game.root.end().notes.duration("endtime") or 0)
        assert theirs["names"] == [game.tags.get("Sente"), game.tags.get("Gote")]
        for node, comment in zip((game.root, *game.root.continuation()), theirs["comments"], strict=True):
            assert all(line in comment for line in node.notes.text.splitlines()), text
        if name == "kif":
            lines = {" ".join(one.position.move for one in node.path()) for node in game.root.descendants()}
            assert theirs["lines"] == sorted(lines), text
        outcome = game.outcome or game.root.end().position.outcome()
        # There is no marker for a win of the side to move that is neither a foul nor a declaration. And tsshogi 2.2
        # takes the sign of ILLEGAL_ACTION for the winner's, where the standard makes it the loser's.
        if outcome and theirs.get("ending") == "interrupt":
            assert outcome.winner is game.root.end().position.side, text
        elif "ILLEGAL_ACTION" not in text:
            assert result_of(theirs, game) == (outcome.result if outcome else "*"), text


def annotated_game(rng, start):
    game = random_game(rng, rng.randrange(1, 120), SHOGI.read_position(start))
    game.tags |= {"Sente": "羽生", "Gote": "Žan Čeh", rng.choice(["▲備考", "先手番", "手合割", "1 位", "Note"]): "x"}
    for _ in range(12):
        node = rng.choice([game.root, *game.root.descendants()])
        if node is not game.head and (gestures := node.position.gestures()):
            node = game.add(node, rng.choice(gestures).move)
        notes = Notes().with_text(rng.choice(["変化：3手", "a, b\nc", "%TORYO", "1 投了"]))
        game.annotate(node, notes if node is game.root else notes.with_command("emt", "1:02:03"))
    return game


def test_every_handicap_and_a_game_that_starts_at_move_31():
    rng = random.Random(1)
    starts = [*KIF_STARTS.values(), *[CROWDED[:-1] + "31"] * 4, KIF_STARTS["平手"][:-1] + "31"]
    games = [annotated_game(rng, start) for start in starts]
    assert_read_alike(games)
    assert [read(write_game(game))[0][0].root.position.fen() for game in games] == starts


def test_every_ending_for_each_winner():
    games = []
    for ending in Ending:
        for winner in (*Side, None):
            games.append(random_game(random.Random(2), 9))
            games[-1].set_outcome(Outcome(winner, ending))
    assert_read_alike(games)


def test_the_sample_files():
    paths = [*DATA.iterdir(), *(TESTS / "data/faults").glob("*.ki*"), *(TESTS / "data/faults").glob("*.csa")]
    assert_read_alike([game for path in paths for game in read(path.read_bytes(), path.name)[0]])


@pytest.mark.parametrize("name", ["match.csa", "match.kifu"])
def test_the_games_of_a_match(tmp_path, name):
    out = tmp_path / name
    for total in (2, 3):
        arguments = ("--game", "shogi", "--games", total, "--depth", 1, "--max-moves", 6, "--out", out)
        done = poteza("match", "pogon", "pogon", *arguments)
        assert done.returncode == 0, done.stderr
    games, damage = read(out.read_bytes(), name)
    assert not damage and sorted(game.tags["Round"] for game in games) == ["1", "2", "3"]
    assert_read_alike(games)
    if name.endswith(".csa"):
        [theirs] = tsshogi([("csa", text := out.read_text(encoding="utf-8"))])
        assert theirs["main_line"] == main_line(games[0]) and text.count("\n/\n'CSA") == 2


@pytest.mark.parametrize("turn", "bw")
def test_an_adjudicated_win_keeps_its_winner(tmp_path, turn):
    (start := tmp_path / "start.sfen").write_text(
        f"4k4/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL {turn} - 1", "utf-8"
    )
    arguments = ("--game", "shogi", "--games", 1, "--depth", 1, "--win-score", 500, "--openings", start)
    assert poteza("match", "pogon", "pogon", *arguments, "--out", tmp_path / "won.csa").returncode == 0
    [game], _ = read(text := (tmp_path / "won.csa").read_text(encoding="utf-8"))
    assert game.outcome == Outcome(Side.FIRST, Ending.SCORE) and result_of(tsshogi([("csa", text)])[0], game) == "1-0"
