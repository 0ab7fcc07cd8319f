import pytest

from frontend.game.outcome import Side
from frontend.library.filters import Filter, read_date, read_dates, read_material, read_range
from frontend.library.querying import names, players
from frontend.library.querying.listing import listed_ids, rows_of
from frontend.library.records import Order
from frontend.message import PotezaError
from tests.helpers import position_after
from tests.library.helpers import add, command, count, found, pgn

GAMES = (
    pgn("1. e4 c5 2. Nf3", "1-0", White="Carlsen, Magnus", Black="Belič, Łukasz", WhiteElo=2850, BlackElo=2400)
    + pgn("1. d4 d5", "0-1", White="Short,N", Black="Carlsen,M", Date="1999.??.??", Event="World Blitz", ECO="D00")
    + pgn(
        "1. e4 e6 2. d4 d5 3. exd5 exd5",
        "1/2-1/2",
        White="Shorter, A",
        Event="Casual game",
        TimeControl="60+1",
        WhiteElo=1500,
        BlackElo=1500,
    )
    + pgn(
        "1. Kxe2", White="DrNykterstein", Black="Short,N", Date="????.??.??", FEN="4k2r/8/8/8/8/8/P3n3/R3K3 w - - 0 1"
    )
)


@pytest.fixture
def games(library, tmp_path, either_path):
    add(library, tmp_path, GAMES)
    return library


def test_each_filter(games):
    for wanted, ids in (
        ({"player": "carlsen"}, [1, 2]),
        ({"player": "magnus CARLS"}, [1]),
        ({"player": "lukasz belic"}, [1]),
        ({"player": "short"}, [2, 4]),
        ({"player": "shor"}, [2, 3, 4]),
        ({"player": "%' OR 1=1 --"}, []),
        ({"player": "carlsen", "side": Side.SECOND}, [2]),
        ({"player": "short", "opponent": "carlsen"}, [2]),
        ({"first": "carlsen"}, [1]),
        ({"second": "short"}, [4]),
        ({"result": "1/2-1/2"}, [3]),
        ({"from_date": read_date("2000")}, [1, 3]),
        ({"from_date": read_date("1999.01.01"), "to_date": read_date("1999", True)}, [2]),
        ({"min_rating": 2400}, [1]),
        ({"min_rating": 2401}, []),
        ({"max_rating": 2000}, [3]),
        ({"event": "blitz wor"}, [2]),
        ({"min_moves": 2, "max_moves": 2}, [1]),
        ({"speed": "blitz"}, [2]),
        ({"speed": "bullet"}, [3]),
        ({"is_rated": True}, [1]),
        ({"is_rated": False}, [2, 3, 4]),
        ({"opening": "sicilian defense"}, [1]),
        ({"opening": "french"}, [3]),
        ({"opening": "b00-c99"}, [1, 3]),
        ({"fen": position_after("d4 e6 e4 d5").fen()}, [3]),
        ({"material": "KR v KRP"}, [4]),
        ({"material": "RP* vs. RN"}, [4]),
        ({"material": "Q2R2B2N7P - QRRBBNN7P"}, [3]),
        ({"material": "KvK"}, []),
        ({"game": "chess960"}, []),
    ):
        assert found(games, **wanted) == ids, wanted


def test_sorting_and_rows(games):
    assert listed_ids(games, Filter(), Order.FIRST).tolist() == [1, 4, 2, 3]
    assert listed_ids(games, Filter(), Order.LENGTH, descends=True).tolist() == [3, 1, 2, 4]
    assert all(sorted(listed_ids(games, Filter(), order)) == [1, 2, 3, 4] for order in Order)
    first, second = rows_of(games, listed_ids(games, Filter(player="carlsen")))
    assert first[:8] == (1, "Carlsen, Magnus", 2850, "Belič, Łukasz", 2400, "1-0", 3, 20200501)
    assert "Sicilian" in first.opening and second.opening.startswith("D00 ")


def test_several_names_are_one_player(games):
    assert players.completions(games, "sho") == [("Short, N", 2), ("Shorter, A", 1)]
    names.join_names(games.catalogue, "Magnus", ["Carlsen, Magnus", "DrNykterstein"])
    assert found(games, player="magnus") == found(games, player="drnyk") == [1, 4]
    page = players.player_page(games, Filter(player="carlsen"))
    assert page.tallies == ((2, 1, 0, 0), (1, 0, 0, 1)) and page.person == "magnus"
    assert page.openings[0] == [("Sicilian Defense", (1, 1, 0, 0))] and [
        (int(year), elo) for year, elo in page.ratings
    ] == [(2020, 2850)]


def test_the_command_line(library, tmp_path):
    add(library, tmp_path, GAMES)
    assert (
        count("--player", "Carlsen", "--from", "2000-01-01", "--result", "1-0", "--min-elo", 2000, "--in", "test") == 1
    )
    assert command("alias", "me", "N Short").stdout == "Short, N\n" and count("--player", "me") == 2
    assert "Nowhere" in command("search", "--in", "Nowhere", status=1).stderr
    assert "1997.13" in command("search", "--to", "1997.13", status=2).stderr
    assert command("explore", "--fen", "8/8", status=1).stderr
    assert command("explore").stdout.splitlines()[2].split() == ["e4", "2", "1", "1", "0", "2175", "2020"]
    assert command("list").stdout.split() == ["4", "Test"]


def test_what_people_type():
    assert read_dates("1990 – 1999") == read_dates("1990-1999") == (19900000, 19999999)
    assert read_dates("1997-05") == (19970500, 19970599) and read_dates("2020-")[0] == 20200000
    assert [read_range(text) for text in ("20-40", "2000+", "-30", "")] == [(20, 40), (2000, 0), (0, 30), (0, 0)]
    assert read_material("krpkr") == read_material("R + P v R") == [[1, 0, 0, 1, 0], [0, 0, 0, 1, 0]]
    for read, text in ((read_dates, "May"), (read_range, "a"), (read_material, "KRP"), (read_material, "KX v K")):
        with pytest.raises(PotezaError, match=text):
            read(text)
