"""Why a move is bad: from set lines, from the tablebases, and from real engines."""

import json
import random
import re

import pytest

from frontend.coach.arrows import arrows_at
from frontend.coach.explaining import explain
from frontend.coach.names import TITLES
from frontend.coach.reasons import TACTICS, Motif, main_reason
from frontend.coach.stored import read_reasons, with_reasons
from frontend.coach.wording import reason_text, reasons_text
from frontend.config import i18n
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.judging import JudgedMove
from frontend.game.notes import Notes
from frontend.game.score import Bound, Score
from frontend.rules import rules_for
from tests.coach.helpers import LEVEL, LIMIT, WORSE, judged, knowing, mate, notation, position, run, searched
from tests.helpers import CHESS, poteza, program, public

SCHOLAR = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
FRENCH = "rnbqkbnr/pp3ppp/4p3/2ppP3/3P4/8/PPP2PPP/RNBQKBNR w KQkq - 0 4"
BACK_RANK = "2r3k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1"
ROYAL_FORK = "r3k3/p6p/8/1N6/8/8/P6P/6K1 b - - 0 1"
OPEN_BISHOPS = "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SHOGI_WORSE = Score(-1500)


def explained(move, tablebase=None, *others):
    return run(explain(move, LIMIT, tablebase), knowing(move.best, move.reply, *others))


TOLD = {
    "Now Qxf7# is mate.": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", LEVEL, mate(-1)),
    "Now Re8+ forces mate in 2 moves. It is a back-rank mate: its own pieces shut in the king on g8.": (
        BACK_RANK.replace(" w ", " b "), "h6 h3", "Rb8 Re8+ Rxe8 Rxe8#", WORSE, mate(-2)),
    "Instead, Re8+ forces mate in 2 moves. It is a back-rank mate: its own pieces shut in the king on g8.": (
        BACK_RANK, "Re8+ Rxe8 Rxe8#", "h3 h6", mate(2), Score(500)),
    "Now Nf7# is mate. It is a smothered mate: its own pieces surround the king on h8.": (
        "6rk/p5pp/8/6N1/8/8/8/6K1 b - - 0 1", "h6 Nf3", "a6 Nf7#", LEVEL, mate(-1)),
    "Now it is stalemate, a draw. Instead, Qf8# is mate.": ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf8#", "Qf7", mate(1)),
    "Now Qxg5 takes the bishop on g5, which has no defender.": (FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8"),
    "Instead, Rxd5 takes the knight on d5, which has no defender.": (
        "4k3/p7/8/3n4/8/8/P7/3RK3 w - - 0 1", "Rxd5 a6 a3", "a3 Nf6 a4", Score(500), Score(100)),
    "Qxd5 is a bad trade: exd5 wins the queen on d5 for a pawn.": (
        "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "Qd4 Ke7", "Qxd5 exd5 Kd2 Kd7"),
    "Now 1… Nxc3 2. Bxc3 Bxc3 wins a bishop.": (
        "4k3/p7/8/8/1b2n3/2N5/3B3P/6K1 w - - 0 1", "Nd1 Nf6 Kf2", "h3 Nxc3 Bxc3 Bxc3 Kf2 a5"),
    "With Rf1, the rook stops guarding the knight on c3. Now Bxc3 takes the knight on c3, which has no defender.": (
        "4k3/p7/8/8/1b6/2N5/7P/2R3K1 w - - 0 1", "h3 a6 h4", "Rf1 Bxc3 h3 a6"),
    "Now Nc7+ forks the king on e8 and the rook on a8. That wins the rook on a8.": (
        ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nxa8 Kc6 a3 h5"),
    "Now Re1 pins the knight on e5 to the king on e8. That wins the knight on e5.": (
        "4k3/p7/8/4n3/8/8/P7/R5K1 b - - 0 1", "Nc6 a3", "a6 Re1 a5 Rxe5+ Kd7 a3 Kd6"),
    "Now f4 attacks the knight on e5, which is pinned to the king on e8. That wins the knight on e5 for a pawn.": (
        "4k3/p7/3p4/4n3/8/8/P4P2/4R1K1 b - - 0 1", "Kd7 a3", "a6 f4 Kd7 fxe5 dxe5 a3 Kd6"),
    "Now Rxd4 works because the knight on e6 is pinned to the king on e8. That wins the pawn on d4.": (
        "4k3/p4p2/4n3/3p4/8/8/P7/3RR1K1 b - - 0 1", "Kd7 a3", "d4 Rxd4 Ke7 a3 a6", LEVEL, Score(-150)),
    "Now Rg8+ skewers the king on e8, with the rook on a8 behind it. That wins the rook on a8.": (
        "r3k3/7p/8/8/8/8/7P/6RK b - - 0 1", "Ke7 h3", "h6 Rg8+ Ke7 Rxa8 h5 h3"),
    "Now Bh7+ uncovers an attack by the rook on d1 on the queen on d8. That wins the queen on d8 for a bishop.": (
        "3q2k1/p4pp1/8/8/8/3B4/P4PP1/3R2K1 b - - 0 1", "Qe7 a3", "a6 Bh7+ Kxh7 Rxd8 a5 a3"),
    "Now Nf6+ is double check, for the rook on e1 attacks the king too. "
    "Besides, Nf6+ forks the king on e8 and the queen on d7. That wins the queen on d7 for a knight.": (
        "3qk3/p7/8/8/4N3/8/P7/4R1K1 b - - 0 1", "Kf8 a3", "Qd7 Nf6+ Kd8 Nxd7 Kxd7 a3 a6"),
    "Now Kb8 traps the knight on a8, which has no safe square. That wins the knight on a8.": (
        "N1k5/pp6/8/8/8/8/7P/6K1 w - - 0 1", "h4 b6 h5", "h3 Kb8 h4 Kxa8 h5 a5"),
    "Now Bxf6 removes the knight on f6, which guards the bishop on d5. That wins the bishop on d5.": (
        "6k1/p5p1/5n2/3b2B1/8/8/P7/3R2K1 b - - 0 1", "Bc6 a3", "a6 Bxf6 gxf6 Rxd5 a5 a3"),
    "Now Bxf7+ draws away the king on e8, which guards the queen on d8. "
    "That wins the queen on d8 and the pawn on f7 for a bishop.": (
        "3qk3/p4p2/8/8/2B5/8/P7/3QK3 b - - 0 1", "Qxd1+ Kxd1 a6 a3", "a6 Bxf7+ Kxf7 Qxd8 a5 a3"),
    "Now Rh8+ lures the king on g8 to h8, into the attack Nxf7+. After 2. Rh8+ Kxh8, 3. Nxf7+ forks the king on h8 "
    "and the queen on d6. That wins the queen on d6 and the pawn on f7 for a rook.": (
        "6k1/p2q1p2/8/4N3/8/8/P7/6KR b - - 0 1", "Qe6 Nf3", "Qd6 Rh8+ Kxh8 Nxf7+ Kg7 Nxd6 a6 a3"),
    "Now d5 closes the line on which the rook on a5 guards the knight on h5. That wins the knight on h5.": (
        "7k/p7/8/r6n/3PP3/8/P7/3Q2K1 b - - 0 1", "Nf6 a3", "a6 d5 Kg8 Qxh5 Kf8 a3 Kg8"),
    "After 2. a7 Kd6, 3. a8=Q turns the pawn into a queen.": (
        "8/3k4/P7/8/8/8/8/1K6 b - - 0 1", "Kc7 a7 Kb7", "Ke6 a7 Kd6 a8=Q Kc5 Kc2 Kd4"),
    "Instead, gxh3 wins the queen on h3.": (
        "6k1/p4ppp/4q3/8/8/7P/P4PP1/6K1 b - - 0 1, Qxh3", "gxh3 a6 a3", "a3 Qe6 a4 a6", LEVEL, Score(-900)),
    "After 4… Kg8, it is a draw.": (
        "6k1/8/8/8/8/8/8/R3K3 w - - 0 1, Ra2 Kh8 Ra1 Kg8 Ra2 Kh8", "Ra7 Kg8", "Ra1 Kg8", Score(900), LEVEL),
    "Now Nxg5 takes the queen on g5, which has no defender.": (
        f"{START}, e4 e5 Nf3", "Nc6 Bc4", "Qg5 Nxg5 h6 Qh5 hxg5 a3 Rxh5 a4 a6", LEVEL, Score(-900)),
    "Now Qe8+ draws by perpetual check.": (
        "6k1/6p1/8/8/8/8/qr6/4Q2K b - - 0 1", "Qf7 Qe3", "Rc2 Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7", Score(500), LEVEL),
    "Rxd8+ allows 1… Kxd8, a trade into a worse pawn ending.": (
        "3rk3/p7/8/8/8/8/PP6/3RK3 w - - 0 1", "Rc1 a6 a3 a5 Ke2", "Rxd8+ Kxd8 a3 a6 Kd2 Kd7", Score(100), Score(-100)),
    "Now the king on e2 can no longer castle.": (
        f"{START}, e4 e5 Nf3 d6", "d4 Nf6 Nc3 Nc6 a3", "Ke2 Nf6 Nc3 Nc6 a3 a6", LEVEL, Score(-150)),
    "Now the king on g1 has fewer pawns in front of it.": (
        f"{START}, e4 e5 Nf3 Nc6 Bc4 Bc5 O-O d6", "d3 a6 a3 h6 b3", "g4 a6 a3 h6 b3 Nge7", LEVEL, Score(-150)),
    "After 2… Nf6, White is behind in development, with the knight on b1 and the knight on g1 still at home.": (
        f"{START}, e4 e5", "Nf3 Nc6 Nc3 Nf6 a3 a6", "a3 Nf6 d3 Nc6 h3 a6", LEVEL, Score(-70)),
    "Instead, after 1… c4, the pawn on c4 is a passed pawn.": (
        "4k3/p7/8/2pp4/3P4/8/P7/4K3 b - - 0 1", "c4 a3 a6 Kd2 Kd7 Kc3", "Kd7 a3 a6 Kd2 Kd6 Kc3", LEVEL, Score(-100)),
    "After 2. Bxc6 bxc6, the pawn on c6 is isolated, so no pawn can guard it.": (
        "4k2r/pp4pp/2n5/1B6/8/8/PP4PP/4K2R b - - 0 1", "Kd7 a3 a6 Be2 h6 h3", "Ke7 Bxc6 bxc6 a3 h6 h3",
        LEVEL, Score(-90)),
    "The reason lies deep. The engine answers 1… a6 2. a3 h6.": (START, "e4 e5", "h3 a6 a3 h6", LEVEL, Score(-70)),
    "Now Bx2b+ takes the bishop on 2b, which has no defender.": (
        OPEN_BISHOPS.replace("lnsgkgsnl/1r5b1", "lnsgkg1nl/1r3s1b1"),
        "G-3b P-2f", "P-3d Bx2b+ P-8d +Bx1a", LEVEL, SHOGI_WORSE),
    "Now N*5e forks the rook on 6c and the gold on 4c. That wins the gold on 4c.": (
        "4k4/9/p2r1g3/9/9/9/9/9/4K4 w N 1", "R-6d K-4h", "P-9d N*5e R-6d Nx4c+ K-6b", LEVEL, SHOGI_WORSE),
    "Now L*5e pins the gold on 5c to the king on 5a. That wins the gold on 5c.": (
        "4k4/9/p3g4/9/9/9/9/9/3K5 w L 1", "G-4c K-7h", "P-9d L*5e P-9e Lx5c+ P-9f K-7h", LEVEL, SHOGI_WORSE),
    "Now G*5c forces mate in 3 moves.": (
        "9/4k4/p8/4P4/9/9/9/9/4K4 w 2G 1", "K-4b G*5c", "P-9d G*5c K-5a G*5b", WORSE, mate(-2)),
}  # fmt: skip


@pytest.mark.parametrize("text", TOLD)
def test_a_proven_reason_is_told_and_survives_in_the_notes(text):
    move = judged(*TOLD[text])
    reasons = explained(move).reasons
    assert reasons_text(reasons, notation()) == text
    stored = read_reasons(with_reasons(Notes(("mine",)), reasons), move.tried)
    assert reasons_text(stored, notation()) == text and arrows_at(stored, move.tried) == arrows_at(reasons, move.tried)
    i18n.set_language("sl")
    assert not {"the", "on", "is", "and"} & set(reasons_text(stored, notation()).split())


UNPROVEN = {
    "a trade": ("4k3/1p6/2n5/1B6/8/8/P7/4K3 w - - 0 1", "Kd2 Kd7", "Bxc6+ bxc6 a4 Kd7"),
    "a defended piece": ("4k3/8/8/8/1b6/2N5/1P5P/6K1 w - - 0 1", "Nd5 Bd6", "h3 Bxc3 bxc3 Kd7"),
    "won back after a check": ("4k3/p7/8/8/1b6/2N5/7P/3R2K1 w - - 0 1", "Nd5 Bd6", "h3 Bxc3 Rd8+ Ke7 Rc8 a6 Rxc3 a5"),
    "a piece for a piece": ("4k3/p6n/8/8/1b6/2N5/8/6KR w - - 0 1", "Nd5 Bd6", "Rxh7 Bxc3 Kf2 a5"),
    "lost in the best line too": ("N3k3/pb6/8/8/8/8/P6P/6K1 w - - 0 1", "h4 Bxa8 h5", "a3 Bxa8 a4 a5"),
    "a sacrifice with compensation": (FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8", LEVEL, Score(-70)),
    "a piece that the line does not take": (FRENCH, "c3 Nc6 Nf3", "Bg5 Be7 Bxe7 Qxe7"),
    "a fork that takes nothing": (ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nd5 Kc6"),
    "a forking piece that is then trapped": (
        "4k3/1p5p/n7/3N4/8/8/P6P/6K1 b - - 0 1", "Kd7 Nc3", "b6 Nc7+ Kd7 Nxa6 Kc6 a3 Kb7 a4 Kxa6"),
    "a forking piece that is taken": (ROYAL_FORK.replace("1N6", "bN6"), "Kd7 Nc3", "h6 Nc7+ Bxc7 h3 h5"),
    "a pawn that is only taken back": (
        "4k3/p7/3p4/4p3/5P2/8/P7/4K3 w - - 0 1", "Kf2 a6 a3", "fxe5 a6 a3 dxe5 a4 a5", LEVEL, Score(-300)),
    "a pawn that is offered": (f"{START}, e4 e5", "Nf3 Nc6", "a3 Nf6 b4 a6 b5 axb5 d3 h6"),
    "a mate score without the mate": (SCHOLAR, "g6 Qf3", "Nf6 Qf3 d6 d3", LEVEL, mate(-3)),
    "a line that mates sooner than the score says": (SCHOLAR, "g6 Qf3", "d6 d3 a6 Qf3", LEVEL, mate(-6)),
    "a mate score that is only a bound": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", LEVEL, mate(-1, Bound.LOWER)),
    "mated anyway": (SCHOLAR, "g6 Qf3", "Nf6 Qxf7#", mate(-9), mate(-1)),
    "a slower mate": (BACK_RANK, "Re8+ Rxe8 Rxe8#", "h3 h6", mate(2), mate(12)),
    "another mate": ("7k/8/6K1/8/8/8/8/R4Q2 w - - 0 1", "Qf8#", "Ra8#", mate(1)),
    "the best move itself": (FRENCH, "Bg5 Be7", "Bg5 Qxg5 Nf3 Qd8"),
    "an exchange of bishops in shogi": (OPEN_BISHOPS, "P-8d P-2f", "P-3d Bx2b+ Sx2b P-2f P-8d", LEVEL, SHOGI_WORSE),
}  # fmt: skip


@pytest.mark.parametrize("case", UNPROVEN)
def test_no_tactic_is_claimed_without_proof(case):
    assert not [one.motif for one in explained(judged(*UNPROVEN[case])).reasons if one.motif in TACTICS]


def test_a_claim_is_dropped_if_a_second_search_finds_a_defence():
    move = judged(ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nxa8 Kc6 a3 h5")
    for defence, motif in (("Kd8 Nxa8 Kc8 a3 h5", Motif.FORK), ("Kd7 Nb5 Kc6", Motif.DEEP)):
        second = searched(move.reply.best_line()[0], defence, WORSE)
        assert run(explain(move, LIMIT), knowing(second)).reasons[0].motif is motif


def test_passing_shows_a_threat_that_was_ignored():
    move = judged(*TOLD["Now Qxf7# is mate."])
    threat = searched(move.best.position.after_null_move(), "Qxf7#", mate(1))
    reasons = explained(move, None, threat).reasons
    assert reasons_text(reasons, notation()) == "Nf6 ignores the threat of Qxf7#. Now Qxf7# is mate."
    assert main_reason(reasons).motif is Motif.MATE


def test_a_threat_of_mate_in_shogi():
    move = judged("4k4/9/p8/4P4/9/9/9/9/4K4 w G 1", "K-5b K-4h", "P-9d P-5c+ K-4a K-4h", LEVEL, SHOGI_WORSE)
    threat = searched(move.reply.best_line()[0].after_null_move(), "G*5b", mate(1))
    assert (
        reasons_text(explained(move, None, threat).reasons, notation()) == "Now P-5c+ threatens mate, beginning on 5b."
    )


def test_a_piece_is_told_in_a_game_that_is_lost_anyway():
    move = judged(FRENCH, "c3 Nc6 Nf3", "Bg5 Qxg5 Nf3 Qd8", Score(-900), Score(-1300))
    judgement, _, reasons = explained(move)
    assert (move.judgement, judgement, reasons[0].motif) == (None, Judgement.MISTAKE, Motif.HANGING_PIECE)


def test_the_arrows_show_the_punishment_and_its_point():
    move = judged(ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nxa8 Kc6 a3 h5")
    name, reasons = CHESS.grid.name, explained(move).reasons
    drawn = [
        [name(a) + name(b) + colour for a, b, colour in arrows_at(reasons, at)] for at in (move.tried, *reasons[0].line)
    ]
    assert drawn == [["b5c7R", "c7e8Y", "c7a8Y"], ["e8d7Y", "c7e8Y", "c7a8Y"], ["c7a8R"], []]


@pytest.mark.parametrize(
    ("fen", "played", "text"),
    [
        ("4k3/8/8/4K3/4P3/8/8/8 w - - 0 1", "Kf4 Kf7", r"The tablebases show that K.6 wins, and Kf4 only draws."),
        ("8/4k3/8/8/4K3/4P3/8/8 b - - 0 1", "Kd7 Kd5", r"The tablebases show that Ke6 draws, and Kd7 loses."),
        ("4k3/8/8/4K3/4P3/8/8/8 w - - 0 1", "Kd6 Kd8", ""),
    ],
)
def test_the_tablebases_overrule_the_engine(fen, played, text):
    first = position(fen).gestures()[0].move
    move = judged(fen, first, played, LEVEL, LEVEL if text else WORSE)
    judgement, best, reasons = explained(move, CHESS.open_tablebase(str(public("syzygy"))))
    assert re.fullmatch(text, reasons_text(reasons, notation())) and judgement is (Judgement.BLUNDER if text else None)
    assert not text or best == reasons[0].line[0].move


def test_reasons_that_no_longer_fit_their_move_are_not_told():
    move = judged(ROYAL_FORK, "Kd7 Nc3", "h6 Nc7+ Kd7 Nxa8 Kc6 a3 h5")
    notes = with_reasons(Notes(), explained(move).reasons)
    assert read_reasons(notes, move.tried) and not read_reasons(notes, move.best.position.after("h7h5"))
    assert not read_reasons(Notes((notes.comments[0].replace("fork", "pin"),)), move.tried)


@pytest.mark.parametrize("name", ["chess", "chess960", "shogi"])
def test_random_lines_and_stored_nonsense_never_raise(name):
    rng, rules, found = random.Random(9), rules_for(name), set()
    is_shuffled = name == "chess960"
    before = (
        rules.read_position("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 1") if is_shuffled else rules.start()
    )

    def search(start, score=LEVEL):
        line = [start]
        while len(line) < 9 and (gestures := line[-1].gestures()):
            line.append(line[-1].after(rng.choice(gestures + [one for one in gestures if one.captures] * 9).move))
        return searched(start, " ".join(one.move for one in line[1:]), score) if line[1:] else Evaluation(start)

    for _ in range(40):
        if not (gestures := before.gestures()):
            break
        tried = before.after(rng.choice(gestures).move)
        move = JudgedMove.of(tried, search(before), None if tried.outcome() else search(tried, Score(900)))
        reasons = run(explain(move, LIMIT), lambda request: search(request.position)).reasons
        assert reasons_text(read_reasons(with_reasons(Notes(), reasons), tried), notation()) == reasons_text(
            reasons, notation()
        )
        found |= {one.motif for one in reasons}
        for motif in rng.sample(list(Motif), 8) if reasons else ():
            squares = tuple(rng.choices([*tried.pieces(), *rules.grid.places()], k=rng.randrange(5)))
            nonsense = reasons[0]._replace(
                motif=motif, ply=rng.randrange(-1, 4), squares=squares, number=rng.randrange(-1, 3)
            )
            stored = read_reasons(with_reasons(Notes(), [nonsense]), tried)
            assert all(reason_text(one, notation()) in reasons_text(stored, notation()) for one in stored)
            arrows_at(stored, tried)
        before = tried
    assert len(found) > 3 and TITLES.keys() == set(Motif)


def test_a_queen_left_hanging_is_a_mistake_whatever_the_score():
    game = "1. e4 e5 2. Bc4 Nf6 3. Nf3 Ng4 4. Rg1 Bc5 5. Rf1 O-O 6. Rh1 Nxf2 7. Rf1 *"
    done = poteza("review", "-", "--json", "--engine", program("stockfish"), "--depth", 12, input=game)
    last = json.loads(done.stdout)[0]["moves"][-1]
    assert last["judgement"] in ("mistake", "blunder") and last["reasons"][0]["line"][0] == "f2d1"
    assert "the queen on d1" in " ".join(one["text"] for one in last["reasons"])
