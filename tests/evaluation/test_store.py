"""A stored evaluation is given only where it holds, and a damaged store is an empty one."""

import os
import random
from dataclasses import replace

import pytest

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.evaluation.fingerprint import Fingerprint, fingerprint
from frontend.evaluation.store import Store
from frontend.game.score import Score
from frontend.protocols.messages import NO_LIMIT, Limit, Request
from frontend.rules import rules_for
from tests.helpers import CHESS, position_after

ENGINE = Fingerprint("program", "options")
ROOK_UP = "7k/8/8/8/8/8/8/R3K3 w - - {} 90"
USUAL = Score(35)


@pytest.fixture
def store():
    yield (store := Store())
    store.close()


def put(store, position, score=USUAL, moves=(), depth=10, limit=NO_LIMIT, lines=1, seconds=0.1, tablebases=False):
    found = Evaluation(position, "Engine", (Line(score, moves, depth),) * lines, seconds=seconds)
    return store.put(ENGINE, Request(position, limit, lines=lines), found, tablebases)


def get(store, position, limit=NO_LIMIT, lines=1):
    return store.get(ENGINE, Request(position, limit, lines=lines))


def test_a_transposition_finds_the_evaluation_after_a_restart(store):
    put(store, position_after("Nf3 Nf6 Nc3 Nc6"), moves=("e2e4",))
    store.close()
    found = get(store, position := position_after("Nc3 Nc6 Nf3 Nf6"))
    assert found == Evaluation(position, "Engine", (Line(USUAL, ("e2e4",), 10),), seconds=0.1)
    assert not store.get(ENGINE._replace(options="others"), Request(position))
    assert not get(store, rules_for("chess960").read_position(position.fen()))


@pytest.mark.parametrize(("game", "cycle"), [("chess", "Nf3 Nf6 Ng1 Ng8"), ("shogi", "2h3h 8b7b 3h2h 7b8b")])
def test_a_repeated_position_shares_nothing_with_the_first(store, game, cycle):
    first, again = (position_after(moves, rules=rules_for(game)) for moves in ("", cycle))
    put(store, first)
    assert not get(store, again)
    put(store, again, Score(77), depth=20)
    assert [get(store, one).score.value for one in (first, again)] == [35, 77]


@pytest.mark.parametrize(("score", "moves"), [(Score(0), ()), (Score(-20), ("f3g1", "f6g8"))])
def test_a_draw_or_a_line_back_into_the_history_stays_with_that_history(store, score, moves):
    put(store, reached := position_after("Nf3 Nf6"), score, moves)
    assert get(store, position_after("Nf3 Nf6")) and not get(store, CHESS.read_position(reached.fen()))


def test_the_fifty_move_count_counts_where_it_can_tell(store):
    def counts_known():
        return [count for count in (0, 4, 20, 98) if get(store, CHESS.read_position(ROOK_UP.format(count)))]

    put(store, CHESS.read_position(ROOK_UP.format(98)), Score(0))
    put(store, CHESS.read_position(ROOK_UP.format(0)), Score(9000), tablebases=True)
    put(store, CHESS.read_position(ROOK_UP.format(0)), Score(49, True), depth=11)
    assert counts_known() == [0, 98]
    put(store, CHESS.read_position(ROOK_UP.format(0)), Score(600))
    assert counts_known() == [0, 4, 98]


def test_only_a_search_that_went_far_enough_answers(store):
    start = CHESS.start()
    put(store, start, depth=12, limit=Limit(seconds=0.3), seconds=0.01)
    enough = Limit(depth=12), Limit(seconds=0.3), Limit(10, 5), Limit(30, 0.25)
    assert all(get(store, start, limit) for limit in enough)
    assert not any(get(store, start, limit) for limit in (Limit(depth=13), Limit(seconds=0.4), Limit(nodes=10)))
    assert not get(store, start, Limit(depth=1), lines=2) and not put(store, start, depth=5)
    assert put(store, start, depth=14, lines=3, seconds=0.3) and len(get(store, start, lines=2).lines) == 2
    assert get(store, start, Limit(seconds=0.3)).depth == 12 and get(store, start, Limit(depth=13)).depth == 14


def numbered_positions(count):
    position, rng = CHESS.start(), random.Random(1)
    for _ in range(count):
        position = position if position.gestures() else CHESS.start().after("h2h3")
        yield (position := position.after(rng.choice(position.gestures()).move))


def test_the_oldest_evaluations_make_room():
    store, positions = Store(most_bytes=64 * 1024), list(numbered_positions(150))
    for position in positions:
        put(store, position, moves=("a1a1" * 250,))
    assert get(store, positions[-1]) and not get(store, positions[0])
    store.close()
    assert store.path.stat().st_size <= 72 * 1024


def test_damage_never_gives_a_wrong_answer_and_the_store_goes_on(store):
    positions, rng = list(numbered_positions(25)), random.Random(2)
    for number, position in enumerate(positions):
        put(store, position, Score(100 + number))
    store.close()
    whole, lost = store.path.read_bytes(), 0
    for damage in range(24):
        data = bytearray(whole)
        for _ in range(60):
            data[rng.randrange(100 if damage < 3 else len(data))] ^= 1 << rng.randrange(8)
        store.path.write_bytes(data[: len(data) // 2] if damage == 3 else data)
        found = [get(store, position) for position in positions]
        assert all(one.lines[0].score.value == 100 + number for number, one in enumerate(found) if one)
        lost += found.count(None)
        assert any(put(store, CHESS.start()) and get(store, CHESS.start()) for _ in range(2))
        store.close()
    assert lost > 25


def test_a_folder_that_cannot_be_made_is_no_error(store):
    store.path.parent.write_text("")
    assert not put(store, CHESS.start()) and not get(store, CHESS.start())


def test_the_fingerprint_follows_the_program_its_files_and_the_options_that_matter(tmp_path):
    real, wrapper, network, tables = (tmp_path / name for name in ("real.exe", "engine.sh", "weights", "tables"))
    real.write_text("1")
    real.chmod(0o755)
    wrapper.write_text(f'#!/bin/sh\nexec "{real}" 2>> "{tmp_path / "log"}"\n')
    network.write_text("1")
    tables.mkdir()
    spec, defaults = EngineSpec("Engine", (str(wrapper),), options={"EvalFile": "weights"}), {"SyzygyPath": str(tables)}
    seen = [fingerprint(spec, defaults)]
    (tmp_path / "log").write_text("more")
    assert fingerprint(replace(spec, name="Other").with_options({"Hash": "512"}), defaults) == seen[0]
    for changed in (real, wrapper, network, tables / "KQvK.rtbw", tmp_path / "found.nnue"):
        changed.touch()
        os.utime(changed, (1, 1))
        seen.append(fingerprint(spec, defaults))
    seen += [fingerprint(spec.with_options({"Contempt": "20"}), defaults), fingerprint(spec, {})]
    assert len(set(seen)) == len(seen)
