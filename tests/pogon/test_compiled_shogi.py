"""The compiled shogi board and search, held against rsshogi and the rules."""

import random
import re

import pytest

import tests.rules.shogi  # noqa: F401 (it skips these tests where the shogi extra is missing)
from frontend.evaluation.accuracy import winning_percent
from frontend.game.score import Score
from frontend.pogon.compiled import cache
from frontend.pogon.compiled.shogi.codes import encode, move_name
from frontend.pogon.compiled.shogi.root import ShogiRoot
from frontend.pogon.scores import INFINITE, MATE
from frontend.rules.shogi.declaration import objection_to_declaring
from tests.pogon.test_shogi import pogon_says
from tests.rules.shogi.helpers import ENTERED, PAWN_DROP_MATE, PERFTS, SHOGI, after, random_game

COMPILED = "setoption name Search value Compiled"


def new_memory():
    memory = cache.load_search("shogi")
    memory.configure(1, 1)
    return memory


@pytest.fixture(scope="module")
def memory(compiled):
    return new_memory()


@pytest.fixture(scope="module")
def positions():
    """A thousand positions from random games."""
    games = (random_game(random.Random(seed), 220) for seed in range(60))
    found = [node.position for game in games for node in game.head.path()[10::5]]
    assert len(found) >= 1000
    return random.Random(0).sample(found, 1000)


def legal_moves(position):
    return sorted(move.to_usi() for move in position.board().legal_moves_move32())


def rsshogi_perft(board, depth):
    moves = board.legal_moves_move32()
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        board.apply_move32(move)
        total += rsshogi_perft(board, depth - 1)
        board.undo_move32(move)
    return total


def search(memory, sfen, moves, depth):
    memory.clear()
    memory.load(ShogiRoot(sfen, moves))
    s, legal = memory.threads[0], memory.legal_moves()
    s["root_moves"][: len(legal)], s["root_count"], s["root_depth"], s["node_limit"] = legal, len(legal), depth, 10**9
    return s, lambda: memory.search(s, depth, -INFINITE, INFINITE, False)


def score_after(memory, sfen, moves):
    """Returns the mover's score for the last of the moves, when no other may be played."""
    *earlier, last = moves.split()
    s, run = search(memory, sfen, earlier, 1)
    s["root_moves"][0], s["root_count"] = encode(last), 1
    return run()


@pytest.mark.parametrize(("sfen", "counts"), [*PERFTS, (PAWN_DROP_MATE, None)])
def test_perft_of_known_positions(memory, sfen, counts):
    position = SHOGI.read_position(sfen)
    memory.load(ShogiRoot(position.fen(), []))
    counts = counts or [rsshogi_perft(position.board(), depth) for depth in (1, 2, 3)]
    assert [memory.perft(memory.threads[0], depth + 1) for depth in range(len(counts))] == counts


def test_moves_and_perft_equal_rsshogis_in_random_games(memory, positions):
    for position in positions:
        board = position.board()
        memory.load(ShogiRoot(position.fen(), []))
        assert sorted(map(move_name, memory.legal_moves())) == legal_moves(position), position.fen()
        assert memory.perft(memory.threads[0], 2) == rsshogi_perft(board, 2), position.fen()


def attack_counts(s):
    return [int(pieces).bit_count() for pieces in s["attacks"][s["ply"]]]


@pytest.mark.parametrize("seed", range(8))
def test_keys_attacks_and_evaluations_follow_a_random_game(memory, seed):
    start, moves = random_game(random.Random(seed), 125).head.position.history()
    fresh, uses_network = new_memory(), bool(seed % 4)
    memory.load(ShogiRoot(start.fen(), [], uses_network))
    s, anew = memory.threads[0], fresh.threads[0]
    for position in start.line(moves):
        score = memory.advance(s, encode(position.move), False)
        fresh.load(ShogiRoot(position.fen(), [], uses_network))
        assert s["keys"][s["ply"]] == anew["keys"][0] and attack_counts(s) == attack_counts(anew)
        assert score == fresh.advance(anew, 0, True)


def test_both_sides_see_a_position_alike(memory, positions):
    def evaluation(sfen):
        memory.load(ShogiRoot(sfen, []))
        return memory.advance(memory.threads[0], 0, True)

    pairs = [(evaluation(one.fen()), evaluation(one.board().to_sfen_flipped())) for one in positions[:200]]
    assert all(first == second for first, second in pairs) and len(set(pairs)) > 100


def test_the_quick_test_finds_most_mates_in_one_and_no_false_one(memory, positions):
    """At depth 0 only the quick test can find a mate by a move that captures nothing."""
    found = missed = 0
    for position in (one for one in positions if not one.checked()):
        mates = {move for move in legal_moves(position) if position.after(move).board().is_mated()}
        s, run = search(memory, position.fen(), [], 0)
        if run() == MATE - 1 and s["pv_length"][0]:
            assert move_name(s["pv"][0, 0]) in mates, position.fen()
            found += 1
        else:
            missed += bool(mates)
    assert found > 20 and missed < found / 3


def test_repetition_draws_and_perpetual_check_loses(memory):
    sfen, quiet, checks = "8k/9/9/9/9/9/9/9/K6R1 b - 1", "9i9h 1a1b 9h9i 1b1a ", "2i1i 1a2a 1i2i 2a1a "
    assert score_after(memory, sfen, quiet * 2) < -200 and score_after(memory, sfen, quiet * 3) == 0
    assert score_after(memory, sfen, checks * 2) < 0 and score_after(memory, sfen, checks * 3) == MATE - 1
    from_check = after("2i1i", sfen).fen()
    assert score_after(memory, from_check, "1a2a 1i2i 2a1a 2i1i " * 3) == 1 - MATE


@pytest.mark.parametrize(
    "sfen", [ENTERED, ENTERED.replace("6P", "5P"), ENTERED.replace("SSS6/9/9", "SS7/9/S8").replace("6P", "9P")]
)
def test_the_declaration_follows_the_rules(memory, sfen):
    may_declare = objection_to_declaring(after("", sfen).board()) is None
    assert (score_after(memory, sfen.replace(" b ", " w "), "5i5h") == 2 - MATE) == may_declare == (sfen == ENTERED)


def test_a_game_longer_than_the_kept_history_is_searched(memory):
    moves = ("5i5h 5a5b 5h5i 5b5a " * 120).split()
    memory.load(ShogiRoot(SHOGI.start().fen(), [*moves, "7g7f"]))
    assert sorted(map(move_name, memory.legal_moves())) == legal_moves(after("7g7f"))


def test_threads_lines_and_a_mate_over_usi(compiled):
    options = COMPILED, "setoption name Threads value 2", "setoption name MultiPV value 3"
    lines = re.findall(r"info depth 8 .* pv (.*)", pogon_says(*options, "go depth 8"))
    assert len({line.split()[0] for line in lines}) == 3
    assert all(len(SHOGI.start().line(line.split())) == len(line.split()) for line in lines)
    said = pogon_says(COMPILED, "position sfen 3sks3/9/4S4/9/9/8B/9/9/K8 b S2rb4g4n4l18p 1", "go depth 6")
    assert "score mate 3 " in said and "bestmove 1f5b+" in said


def test_a_chess_player_never_waits_for_shogi():
    chess_files, shogi_files = (set(cache.SEARCHES[game].files) for game in ("chess", "shogi"))
    assert not any("shogi" in str(file.parent.name) for file in chess_files)
    assert any(file.name == "search.py" for file in chess_files & shogi_files)


def test_shogi_has_a_winning_curve_of_its_own():
    assert [round(winning_percent(Score(value), SHOGI)) for value in (0, 300, 2000, 30_000)] == [50, 58, 88, 98]
