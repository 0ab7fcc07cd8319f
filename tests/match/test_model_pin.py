"""A match keeps Pogon to the model of people with which it began."""

import shutil
from dataclasses import replace

import pytest
from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.add_on_folders import folders_of
from frontend.config.engine_list import EngineList
from frontend.config.paths import data_folder
from frontend.match.match_file import load_match, save_match
from frontend.match.runner import Runner
from frontend.match.spec import Entrant, MatchSpec
from frontend.message import PotezaError
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.options import UCI_OPTIONS, Options
from frontend.protocols.messages import Limit
from tests.helpers import POGON, list_engines, poteza, public

WEAK = Entrant("Pogon", options={"Level": "1", "Search": "Plain"}, limit=Limit(depth=1))
IDENTITY_BEFORE_MODELS = "2c807501ce"


class IdlePool(QObject):
    """Stands in for a cluster, and only keeps what its workers would be told."""

    reported = pyqtSignal(object)

    def open(self, request):
        self.request = request

    def close(self):
        pass


def begin(spec):
    """Returns the match's runner, and the model that each entrant is given."""
    pool = IdlePool()
    runner = Runner(spec, EngineList(), lambda: pool)
    runner.start()
    runner.stop()
    return runner, [setup.options.get("Model") for setup in pool.request.engines]


def add_a_game(spec, event):
    spec.out.write_text(f'[Event "{event}"]\n[Round "1"]\n[Result "1-0"]\n[Seed "1"]\n\n1. e4 1-0\n\n')


def install_maia():
    (folder := data_folder() / "add-ons" / "maia").mkdir(parents=True)
    return folder


@pytest.fixture
def spec(qapp, tmp_path):
    return MatchSpec((WEAK, WEAK), tmp_path / "match.pgn")


def test_only_a_weakened_pogon_at_standard_chess_gets_maia(spec):
    install_maia()
    own, auto = (replace(WEAK, options=WEAK.options | {"model": value}) for value in ("own", "auto"))
    entrants = (WEAK, own, auto, Entrant("Pogon"), Entrant("Stockfish"))
    assert begin(replace(spec, entrants=entrants))[1] == ["Maia", "Own", "Maia", "Own", None]
    assert begin(replace(spec, game="chess960"))[1] == ["Own", "Own"]


def test_the_model_of_an_entry_reaches_the_workers(spec, home):
    install_maia()
    list_engines(home, replace(POGON, options={"Model": "Own"}))
    assert begin(spec)[1] == ["Own", "Own"]


def test_the_match_file_keeps_the_model(spec, tmp_path):
    save_match(begin(spec)[0].spec, without := tmp_path / "without.yaml")
    install_maia()
    save_match(begin(spec)[0].spec, with_maia := tmp_path / "with.yaml")
    assert [begin(load_match(path))[1] for path in (without, with_maia)] == [["Own", "Own"], ["Maia", "Maia"]]


@pytest.mark.parametrize("model", ["Own", "Maia"])
def test_the_same_command_goes_on_with_the_same_model(spec, model):
    folder = install_maia() if model == "Maia" else None
    add_a_game(spec, begin(spec)[0].results_file.event)
    shutil.rmtree(folder) if folder else install_maia()
    runner, models = begin(spec)
    assert models == [model, model] and list(runner.standings.outcomes) == [1]
    with pytest.raises(PotezaError, match="something other than this match"):
        begin(replace(spec, pogon_model="Own" if folder else "Maia"))


def test_a_match_from_before_goes_on_with_our_own_model(spec, tmp_path):
    install_maia()
    entry = "{engine: Pogon, options: {Level: 1, Search: Plain}, depth: 1}"
    (path := tmp_path / "match.yaml").write_text(f"version: 1\nengines: [{entry}, {entry}]\ngames: 2\n")
    assert begin(load_match(path))[1] == ["Own", "Own"]
    add_a_game(spec, f"Poteza match {IDENTITY_BEFORE_MODELS}")
    for runner, models in map(begin, (load_match(path), spec)):
        assert models == ["Own", "Own"] and list(runner.standings.outcomes) == [1]


def test_a_match_that_needs_maia_does_not_begin_without_it(spec, tmp_path):
    save_match(replace(spec, pogon_model="Maia"), path := tmp_path / "match.yaml")
    done = poteza("match", path)
    assert done.returncode == 1 and "Maia" in done.stderr and not spec.out.exists()


def test_a_running_pogon_plays_on_when_maia_is_removed(home):
    shutil.copytree(public("maia"), folder := home / "add-ons/maia", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    game = ChessGame(Options(UCI_OPTIONS), print)
    game.options.set("setoption name Model value Maia")
    before = game.move_logits([1500])
    shutil.rmtree(folder)
    assert game.move_logits([1500]) == before


def test_a_users_copy_of_an_add_on_is_not_taken_for_a_version(home):
    for name in ("maia.2", "maia.backup.2026"):
        (home / "add-ons" / name).mkdir(parents=True)
    assert [path.name for path in folders_of("maia")] == ["maia.2"]
