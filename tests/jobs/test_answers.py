"""The library's real answers fit the types that their requests name, so each reaches the window unchanged."""

from frontend.jobs import wire
from frontend.jobs.requests import Answered
from frontend.library import requests as asks
from frontend.library.answers import Answers
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.records import Order
from frontend.library.requests import Reply, Where

GAME = '[White "Novak, Ana"]\n[Black "{}"]\n[WhiteElo "2100"]\n[Date "2020.05.01"]\n[Result "1-0"]\n\n{} 1-0\n\n'
MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 10. Bc2 c5 11. d4"


def test_each_answer_crosses_the_wire_unchanged(home, tmp_path):
    file = tmp_path / "club.pgn"
    file.write_text(GAME.format("Kos, Bor", MOVES) + GAME.format("Kos, B", MOVES) + GAME.format("Vid", "1. d4"))
    answers, where, everything = Answers(Listener()), Where(tmp_path / "library"), Filter()

    def ask(request):
        answer = answers.answer(where, request)
        arrived = wire.convert(wire.decode(wire.encode(Answered(answer)), Reply).answer, request.answer_type())
        assert repr(arrived) == repr(answer)
        return arrived

    def selection():
        return ask(asks.Select(1, [range(2, 3)], tmp_path / "chosen", True)).file

    assert ask(asks.Import([file], "Club")).added == 3
    assert ask(asks.MakeListing(1, frozenset(), everything, Order.NUMBER, False, 0)).count_shown == 3
    assert ask(asks.GetNeighbour(1, 1, 1)) == 2
    line = ask(asks.GetLine(1))
    assert ask(asks.Explore(everything, "chess", line.start)).total.games == 3
    assert ask(asks.GetPlayerPage(Filter(player="Novak"))).ratings
    assert ask(asks.Complete("Nov")) == [("Novak, Ana", 3)]
    assert ask(asks.FindDoubles(""))[0].differences
    assert ask(asks.Export(selection(), tmp_path / "one.pgn")) == 1
    assert ask(asks.BuildBook(everything, "chess", tmp_path / "book.bin")) == 3
    for request in (asks.GetPage(1, 0), asks.GetPlace(1), asks.FindNovelty(line, ("A", "B")), asks.TakeInChanges()):
        ask(request)
    assert ask(asks.Delete(selection())) == ask(asks.Undo()) == 1
    assert ask(asks.Check()) == []
    assert ask(asks.RemoveCollection("Club")) == 3
    ask(asks.Close())
