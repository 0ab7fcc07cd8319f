"""Random sequences of everything that can happen to a referee."""

import random

import chess
import pytest

from frontend.engines.engine import Deadlines, Engine
from frontend.engines.failure import Failure
from frontend.game.clock import Clock, TimeControl
from frontend.game.outcome import Ending, Side
from frontend.game.tree import Game
from frontend.message import Message
from frontend.play.players import EnginePlayer, Human, Player, Reply
from frontend.play.referee import Referee, State
from frontend.protocols.messages import Limit
from tests.helpers import CHESS, LONG, unruly


class Hoarder(Player):
    """Keeps every turn that it was ever given, to answer any of them at any time."""

    def __init__(self, turns):
        super().__init__()
        self.turns = turns

    def ask(self, turn):
        super().ask(turn)
        self.turns.append((self, turn))


def assert_legal(game):
    board = chess.Board(game.root.position.fen())
    for node in game.head.path():
        assert not board.is_game_over()
        assert board.push_uci(node.position.move)


@pytest.mark.parametrize("seed", range(25))
def test_no_illegal_or_stale_move_is_ever_played(qapp, seed):
    rng, turns, played = random.Random(seed), [], 0

    def new_game():
        players = Hoarder(turns), rng.choice([Human(), Hoarder(turns)])
        referee = Referee(Game(CHESS.start()), players, Clock((None, None)))
        referee.resume()
        return referee

    referee = new_game()
    for _ in range(300):
        head, mover, event = referee.game.head, referee.mover, rng.random()
        if event < 0.6:
            player, turn = turns[-1] if rng.random() < 0.6 else rng.choice(turns)
            if isinstance(mover, Human) and mover.turn and rng.random() < 0.7:
                player, turn = mover, mover.turn
            legal = [gesture.move for gesture in turn.position.gestures()]
            move = rng.choice(legal) if rng.random() < 0.8 else rng.choice(["e2e4", "a1h7", "0000", "e7e8q"])
            is_due = player is mover and turn is mover.turn and referee.state is State.AWAITING_MOVE and move in legal
            player.replied.emit(turn, Reply(move))
            assert (referee.game.head is not head) == is_due
            played += is_due
        elif event < 0.68:
            referee.take_back()
        elif event < 0.73:
            referee.pause()
        elif event < 0.78:
            mover.failed.emit(Failure(Message("fault")))
            assert referee.game.head is head and referee.state is not State.AWAITING_MOVE
        elif event < 0.8:
            referee.close()
            referee = new_game()
        elif event < 0.81:
            referee.resign(referee.side)
        else:
            referee.resume()
        assert_legal(referee.game)
    assert played > 10


@pytest.mark.parametrize("habit", ["double", "crash", "illegal", "hang", "odd-info"])
def test_the_same_with_real_processes(qtbot, habit):
    """The stand-in always picks the first move in the alphabet, so a stale answer shows."""
    rng = random.Random(habit)
    engine = Engine(unruly(habit), Deadlines(stop=0.4))
    player, checked = EnginePlayer(engine, Limit(seconds=0.05), stays_running=True), []

    def check(node):
        if node.position.side is Side.FIRST:
            checked.append(node.position.move == min(move.uci() for move in node.parent.position.board.legal_moves))

    def new_game():
        referee = Referee(Game(CHESS.start()), (Human(), player), Clock((None, None)))
        referee.moved.connect(check)
        referee.resume()
        return referee

    referee = new_game()
    while len(checked) < 5:
        referee.resume()
        if isinstance(referee.mover, Human):
            referee.mover.play(rng.choice(referee.game.head.position.gestures()).move)
        if rng.random() < 0.7:
            with qtbot.waitSignal(engine.state_changed, timeout=LONG):
                pass
        event = rng.random()
        if event < 0.1:
            referee.take_back()
        elif event < 0.2:
            referee.pause()
        elif event < 0.25:
            referee.close()
            referee = new_game()
        elif event < 0.3:
            engine.move_now()
        assert_legal(referee.game)
    assert all(checked)


def test_clocks_with_increment_and_periods(qapp):
    now = [0.0]
    players = Human(), Human()
    referee = Referee(Game(CHESS.start()), players, Clock((TimeControl(10, 1, moves=2),) * 2, lambda: now[0]))
    referee.resume()
    for move, seconds in (("e2e4", 3), ("e7e5", 1), ("d2d4", 4)):
        now[0] += seconds
        referee.mover.play(move)
    assert [node.notes.clock for node in referee.game.head.path()] == [8, 10, 15]
    referee.take_back()
    assert referee.clock.left(Side.FIRST) == 8
    now[0] += 9
    referee.mover.play("d2d4")
    assert referee.outcome.ending is Ending.TIME and len(referee.game.head.path()) == 2


@pytest.mark.parametrize(("resigner", "result"), [(Side.FIRST, "1/2-1/2"), (Side.SECOND, "1-0")])
def test_resigning_against_a_side_that_cannot_mate_is_a_draw(qapp, resigner, result):
    game = Game(CHESS.read_position("4k3/8/8/8/8/8/8/3QK3 w - - 0 1"))
    referee = Referee(game, (Human(), Human()), Clock((None, None)))
    referee.resume()
    referee.resign(resigner)
    assert game.tags["Result"] == result


def test_a_clock_of_increment_alone_starts_with_one_increment():
    control = TimeControl.parse("0+2")
    assert str(control) == "0+2" and Clock((control, control)).left(Side.FIRST) == 2
