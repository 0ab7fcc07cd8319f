"""Dates, ratings, time controls and names as people write them, in tags and in the filters."""

import pytest

from frontend.library.filters import LAST_DATE, read_date, read_dates
from frontend.library.importing import scanning
from frontend.library.importing.ratings import read_rating
from frontend.library.importing.speeds import speed_of_control
from frontend.library.querying.players import completions
from frontend.library.records import SPEEDS, date_of
from frontend.message import PotezaError
from frontend.rules import limits
from frontend.rules.chess.pgn import splitter
from tests.library.helpers import SHOGI_KIF, add, found, pgn

NAMES = ["", *SPEEDS]


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts]


DATES = {
    20240319: (
        *("2024.03.19", "2024-3-19", "20240319", "19.03.2024", "19. 3. 2024", "19/03/2024", "03/19/2024"),
        *("Tue Mar 19 2024", "March 19th, 2024", "19. März 2024", "19. marca 2024", "2024年3月19日", "2024.19.03"),
        *("2024-03-19T10:00:00Z", "Tue Mar 19 2024 10:00:00 GMT+0100 (CET)", "19.03.2024 18:30", "2024.03.19-21"),
        *("19 de marzo de 2024", "Tue Mar 19 10:00:00 CET 2024", "2024 March 19", "19-Mar-2024"),
    ),
    20240303: ("03.03.2024", "3 March 2024"),
    20240300: ("2024.03.??", "March 2024", "03/2024", "03.2024", "??.03.2024", "00.03.2024", "2024.03.00"),
    20240000: ("2024.??.??", "??.??.2024", "03.04.2024", "3/4/2024", "2024-25", "Spring 2024", "31.02.2024"),
    0: ("????.??.??", "", "19.03.24", "yesterday", "0000.00.00"),
}  # fmt: skip


@pytest.mark.parametrize(("tag", "date"), cases(DATES))
def test_a_date_tag_gives_what_is_certain(tag, date):
    assert date_of(tag) == date


def test_typed_dates():
    assert read_dates("19.03.2024-25.03.2024") == read_dates("2024-03-19-2024-03-25") == (20240319, 20240325)
    assert read_dates("19-03-2024") == (20240319, 20240319)
    assert read_dates("March 2024 – May 2024") == read_dates("2024-03-2024-05") == (20240300, 20240599)
    assert read_dates("1990-1999") == (19900000, 19999999)
    assert (read_dates("2020-"), read_dates("-2020"), read_dates("")) == (
        (20200000, LAST_DATE),
        (0, 20209999),
        (0, LAST_DATE),
    )
    with pytest.raises(PotezaError, match=r"Write 2024\.03\.04 or 2024\.04\.03"):
        read_date("03/04/2024")
    for text in ("2024.13", "19.03.24", "soon 2024"):
        with pytest.raises(PotezaError, match="is not a date"):
            read_date(text)


RATINGS = {
    1820: ("1820", "1820 (FIDE)", "Elo=1820", "1820?", "1.820", "1,820", "1 820", "1820,2", "1820P12", "1.82E+3"),
    850: ("850", "(850)", "850 (FIDE 2023)", "850.0"),
    None: ("", "?", "unrated", "1820/1900", "18200", "-850"),
}


@pytest.mark.parametrize(("text", "rating"), cases(RATINGS))
def test_ratings(text, rating):
    assert read_rating(text) == rating


CONTROLS = {
    "bullet": ("60+0", "10+0.1", "1 min", "2|1", "30 sec"),
    "blitz": ("180+2", "300", "3 min + 2 sec", "5|3", "G/5;d0", "3'+2\"", "Blitz", "0:05:00", "3 min + 2", "1/10"),
    "rapid": ("600+5", "10 min", "15 | 10", "G/15 d5", "10分+10秒", "15 Minuten", "20 sec per move", "0b30"),
    "classical": (
        *("40/7200:3600", "5400+30", "90 min + 30 sec", "G/90 +30", "40/90, SD/30", "1:30:00+30", "1h30m", "各8時間"),
        *("90'/40+30'+30''", "40 moves in 2 hours", "1,5 h"),
    ),
    "correspondence": ("1/259200", "1 in 5 days", "3 days per move", "10 moves in 50 days"),
    "": ("", "?", "-", "0", "FIDE standard 3", "90+30s"),
}  # fmt: skip


@pytest.mark.parametrize(("control", "speed"), cases(CONTROLS))
def test_time_controls(control, speed):
    assert NAMES[speed_of_control(control)] == speed


EVENTS = {
    "bullet": [{"Event": "Titled Arena Jan", "Site": "lichess.org INT"}],
    "blitz": [
        {"Event": "Titled Tue 3rd May Late", "Site": "chess.com INT"},
        {"Event": "Titled Tuesday", "Site": "?"},
        {"Event": "Hoogovens 5'", "Site": "Wijk aan Zee"},
        {"Event": "Winter Open", "Site": "Celje SLO", "EventType": "swiss (blitz)"},
        {"Event": "Winter Open", "Site": "Celje SLO", "TimeControl": "180+2"},
    ],
    "rapid": [{"Event": "PRO League KO Stage", "Site": "chess.com INT"}, {"Event": "Cup g/25+10", "Site": "Moscow"}],
    "classical": [
        {"Event": "Linares", "Site": "Linares ESP"},
        {"Event": "Correze m", "Site": "Brive"},
        {"Event": "Grand Rapids Open", "Site": "Saint Louis USA", "TimeControl": "?"},
        {"Event": "chess.com IoM Masters", "Site": "Douglas IMN"},
        {"Event": "Charity Cup", "Site": "Kranj"},
    ],
    "correspondence": [{"Event": "ICCF corr", "Site": "?"}],
    "": [
        {"Event": "Winter Open", "Site": "chess24.com INT"},
        {"Event": "Winter Online Open", "Site": "Celje SLO"},
        {"Event": "Live Chess", "Site": "Chess.com"},
        {"Event": "Paris sim", "Site": "Paris"},
        {"Event": "Casual game", "Site": "Poteza"},
        {"Event": "Winter Open", "Site": "Celje SLO", "TimeControl": "-"},
        {"Event": "Endings", "White": "?", "Black": "?"},
        {"Event": "Endings", "FEN": "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1"},
        {"Event": "?", "Site": "?"},
    ],
}


def test_the_speed_of_games_without_a_time_control(library, tmp_path):
    games = cases(EVENTS)
    add(library, tmp_path, "".join(pgn(Date=f"{2000 + at}.01.01", **tags) for at, (tags, _) in enumerate(games)))
    speeds = {number: speed for speed in SPEEDS for number in found(library, speed=speed)}
    assert [(tags, speeds.get(number, "")) for number, (tags, _) in enumerate(games, 1)] == games
    add(library, tmp_path, f"持ち時間：5分\n{SHOGI_KIF}", name="game.kifu")
    assert len(found(library, speed="blitz", game="shogi")) == 1


def test_tags_in_words_reach_the_filters(library, tmp_path):
    games = pgn(Date="19.03.2024", WhiteElo="1820 (FIDE)", BlackElo="Elo=1900") + pgn("1. d4", Date="03.04.2024")
    _, said = add(library, tmp_path, games)
    assert found(library, from_date=20240300, to_date=20240499) == found(library, min_rating=1800) == [1]
    assert "game 2: “03.04.2024” can be read in two ways" in said


def test_umlauts_are_found_spelt_out_and_the_other_way_round(library, tmp_path):
    names = ("Müller", "Mueller", "Muller", "Miller", "Michal", "Michael", "Sjøberg", "Rüdisüli")
    games = (
        pgn(White=name, Event=f"{name} Open", Opening=f"{name} Attack", Date=f"{2000 + at}")
        for at, name in enumerate(names)
    )
    add(library, tmp_path, "".join(games))
    wanted = {"Mueller": [1, 2], "Müller": [1, 2, 3], "Muller": [1, 3], "muel": [1, 2], "Michael": [6]}
    for text, numbers in (wanted | {"Sjoeberg": [7], "Ruedisueli": [8]}).items():
        assert sorted(found(library, player=text)) == sorted(found(library, event=text)) == numbers, text
    assert sorted(name for name, _ in completions(library, "Muel")) == ["Mueller", "Müller"]


def test_an_opening_is_found_by_its_spelt_out_name(library, tmp_path):
    add(library, tmp_path, pgn("1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. a3", Opening="Sämisch Variation") + pgn())
    assert found(library, opening="Saemisch") == found(library, opening="Samisch") == [1]


def test_a_game_past_the_size_limit_is_named_and_not_added(library, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "_BLOCK_BYTES", 2000)  # As with the real sizes, such a game spans several blocks.
    for module in (scanning, splitter, limits):
        monkeypatch.setattr(module, "MAX_GAME_BYTES", 9000)
    report, said = add(library, tmp_path, pgn("1. d4 {" + "long " * 2000 + "}") + pgn())
    assert (report.added, report.has_problems, found(library)) == (1, True, [1])
    assert "games.pgn, line 1, game 1: the game is larger than the limit" in said
