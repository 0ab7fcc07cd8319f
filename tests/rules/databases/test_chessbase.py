import io
import os
import random
import struct
import tracemalloc

import chess
import chess.pgn
import pytest

from frontend.game.glyphs import glyph_text
from frontend.game.notes import Notes
from frontend.game_specs import database_of
from frontend.message import PotezaError
from frontend.rules.chess.databases.binary import Files
from frontend.rules.chess.databases.chessbase.packing import unpack_block
from frontend.rules.chess.databases.chessbase.signs import readable
from frontend.rules.chess.databases.chessbase.tables import COUNTRIES, SCRAMBLING
from frontend.rules.chess.databases.source import DatabaseSource
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from tests.helpers import only_on
from tests.rules.databases.chessbase import (
    Stored,
    archive_of,
    date,
    encoded,
    files_of,
    framed,
    packed,
    scrambled,
    write_archive,
    write_database,
)
from tests.rules.databases.fuzzing import SEEDS, fuzz, mutated

VARIATIONS = "1. e4 c5 (1... c6 2. d4 (2. c4 d5) d5) (1... Nf6 2. e5) 2. Nf3 d6 (2... Nc6 3. Bb5) 3. d4"
SPECIAL_MOVES = "1. e4 a6 2. e5 d5 3. exd6 Nc6 4. dxc7 Bg4 5. Nf3 Qd7 6. Be2 -- 7. c8=N Rxc8 8. O-O"
FOUR_QUEENS = '[FEN "1r5k/P6p/6p1/8/8/QQ6/2Q5/K7 w - - 0 40"]\n\n40. axb8=Q+ Kg7 41. Q8b7+ Kh6 42. Qb7a8 g5 43. Q8a7'
EN_PASSANT = '[FEN "r3k2r/8/8/8/3Pp3/8/8/R3K2R b Kq d3 0 12"]\n\n12... exd3 13. O-O O-O-O 14. Rfd1 Rdg8+'
CHESS960 = (
    '[Variant "Chess960"]\n[FEN "1rk3rr/1p4p1/8/8/8/8/1P4P1/RR3KR1 w GBgb - 0 1"]\n\n1. O-O O-O-O 2. Rf2 Rd7 3. Ra7'
)
EVERYTHING = [
    (-1, 0x02, b"\0\0A {short} game.\r\nEnjoy it."),
    (-1, 0x16, (123_400).to_bytes(4)),
    (-1, 0x24, struct.pack(">IIHBIIHB11x", 540_000, 3000, 40, 1, 180_000, 0, 1000, 0)),
    (-1, 0x26, b"\0\4" + struct.pack(">BBhBBhBBhBBh", 255, 0, 0, 0, 20, 31, 0, 9, 9999, 1, 12, -3)),
    (0, 0x03, bytes([1, 14, 142])),
    (0, 0x04, bytes([2, 36, 4, 1, 2, 99])),
    (0, 0x05, bytes([3, 49, 43, 9, 2, 64])),
    (1, 0x07, bytes([1, 2, 3, 0])),
    (1, 0x21, struct.pack("<hhh", -45, 0, 18)),
    (3, 0x02, b"\0\x2aBetter is \xa4d7."),
    (3, 0x02, "\0\x35Schöner ist \ue028d7.".encode()),
    (4, 0x1C, b"\x15\0\x0cexample.org/\4More"),
    (4, 0x22, (4).to_bytes(4)),
    (5, 0x82, b"\0\0Or"),
]


def outline(game):
    return game.root.position.fen(), [(node.ply, node.position.move) for node in game.root.descendants()]


@pytest.fixture
def opened(tmp_path):
    return lambda *games, encoding=None: open_source(write_database(tmp_path / "Games.cbh", games), encoding)


@pytest.fixture
def read(opened):
    return lambda *arguments, **fields: next(opened(Stored(*arguments, **fields)).readings())


def problems_of(reading):
    return " ".join(str(problem) for _, problem in reading.damage)


def test_the_tables_are_whole():
    assert all(sorted(table) == list(range(256)) for table in SCRAMBLING.values())
    assert [COUNTRIES[number] for number in (1, 53, 129, 196, 253)] == ["AFG", "GER", "SLO", "NET", "KOS"]


@pytest.mark.parametrize(
    ("pgn", "mode"),
    [(pgn, mode) for pgn in (VARIATIONS, SPECIAL_MOVES, FOUR_QUEENS, EN_PASSANT, "*") for mode in (0, 4, 5)]
    + [(CHESS960, 10)],
)
def test_moves_come_across(read, pgn, mode):
    reading, twin = read(pgn, mode=mode), read_game(f'[Event "?"]\n{pgn}')
    assert not reading.damage
    assert not twin.damage
    assert outline(reading.game) == outline(twin.game)
    assert reading.game.rules is twin.game.rules


@pytest.mark.parametrize("mode", SCRAMBLING)
def test_random_trees_come_across(opened, mode):
    chance, pgns = random.Random(mode), []
    for _ in range(2):
        board = chess.Board.from_chess960_pos(chance.randrange(960)) if mode == 10 else chess.Board()
        nodes = [(game := chess.pgn.Game.from_board(board), board)]
        while len(nodes) < 300:  # The count that scrambles the bytes wraps around at 256.
            node, board = nodes[-1] if chance.random() < 0.98 else chance.choice(nodes)
            moves = [move for move in board.legal_moves if not node.has_variation(move)]
            if moves := [move for move in moves if board.is_castling(move) or move.promotion] or moves:
                board = board.copy(stack=False)
                board.push(move := chance.choice(moves))
                nodes.append((node.add_variation(move), board))
        pgns.append(str(game))
    source = opened(*(Stored(pgn, mode=mode) for pgn in pgns))
    for entry, pgn in zip(source.entries(), pgns, strict=True):
        expected = outline(read_game(pgn).game)
        assert outline(source.read(entry).game) == expected
        assert mode == 10 or outline(read_game(source.quick_pgn(entry).decode()).game) == expected


def test_tags_come_across(read):
    game = read(
        event=(b"Open\0left over", b"Bled", date(2002, 10), 0x44, 1, 129, 12, 9),
        annotator=b"Zupan",
        source=(b"Bulletin", b"Club", date(2003, 1, 2), date(2004), 2, 1),
        teams=((b"Ptuj", 2, 129), (b"Graz", 0, 0)),
        tag=b"Model game",
        date=date(2002, 10, 26),
        result=6,
        round=(3, 2),
        ratings=(2401, 0),
        eco=(151 + 1) * 128 + 7,
    ).game
    assert game.tags == {
        "Event": "Open", "Site": "Bled", "Date": "2002.10.26", "Round": "3.2", "White": "Novak, Ana", "Black": "Kranjc",
        "Result": "1-0", "Termination": "forfeit", "ECO": "B51", "WhiteElo": "2401", "EventDate": "2002.10.??",
        "EventType": "team-swiss (rapid)", "EventRounds": "9", "EventCountry": "SLO", "EventCategory": "12",
        "Annotator": "Zupan", "SourceTitle": "Bulletin", "Source": "Club", "SourceDate": "2003.01.02",
        "SourceVersion": "2", "SourceVersionDate": "2004.??.??", "SourceQuality": "1", "WhiteTeam": "Ptuj II",
        "WhiteTeamCountry": "SLO", "BlackTeam": "Graz", "GameTag": "Model game",
    }  # fmt: skip


def test_a_line_ends_with_its_verdict_and_unknown_tags_stay_unknown(read):
    game = read(VARIATIONS, verdict=16).game
    assert game.root.end().notes.glyphs == (16,)
    assert [game.tags[name] for name in ("Event", "Date", "Round", "Result")] == ["?", "????.??.??", "?", "*"]


def test_each_of_chessbases_symbols_has_a_sign():
    symbols = (*range(1, 7), 8, 11, *range(13, 20), 22, 32, 36, 40, 44, 132, 138, *range(140, 147))
    assert "$" not in glyph_text(symbols)


def test_annotations_come_across(opened):
    source = opened(Stored(VARIATIONS, EVERYTHING))
    [entry] = source.entries()
    reading = source.read(entry)
    root = reading.game.root
    e4, c5, nf3, d6, d4 = root.continuation()
    assert not reading.damage
    assert not reading.left_out
    assert root.notes.comments == ("A (short) game.\nEnjoy it.",)
    assert e4.notes == Notes(("[%csl Ge4,Ra1] [%cal Yg1f3,Ba2h8] [%eval 0.31,20]",), (1, 14, 142))
    assert c5.notes.comments == ("[%emt 1:02:03] [%eval -0.45,18]",)
    assert nf3.notes.comments == ("[%eval #-3,12]",)
    assert d6.notes.comments == ("Better is Nd7.", "Schöner ist Nd7.")
    assert d4.notes.comments == ("More example.org/", "[%mdl 4]")
    assert nf3.children[1].notes == Notes(lead=("Or",))
    for tags in (reading.game.tags, source.tags_of(entry, b"")):
        assert (tags["WhiteClock"], tags["TimeControl"]) == ("0:20:34", "40/5400+30:1800")
    assert write_game(read_game(source.quick_pgn(entry).decode()).game) == write_game(reading.game)


def test_questions_and_quoted_games_become_text(read):
    question = (
        b"\1\0\1\x30\0" + struct.pack("<IH", 300, 10) + b"\1\0\0\0\x0b\0What to do?\0\0\1\0\0\0\x09\0\0\0Well done"
    )
    names = b"\x09Novak,Ana\0\6Kranjc\0" + bytes(6) + b"\4Open\0\4Bled\0"
    quotation = b"\0\0\0\2\0\0" + names + date(1961).to_bytes(4) + bytes(10) + b"\2\0\0moves"
    reading = read(notes=[(0, 0x09, question), (1, 0x13, quotation)])
    first, second = reading.game.root.continuation()
    assert first.notes == Notes(("Well done",), lead=("What to do?",))
    assert second.notes.comments == ("Novak, Ana – Kranjc, Open 1961, 1-0",)
    assert reading.left_out == ("points and other answers of training questions", "moves of quoted games")


@pytest.mark.parametrize(
    ("stored", "encoding", "shown"),
    [
        (b"\x85\xa3xh7+ \xa2f8 e8=\xa6\xb1", "cp1252", "∆Qxh7+ Kf8 e8=R±"),
        (b"the \xa5 and \xa7s, \xa4x\xa5 \xf7 \x9e", "cp1252", "the B and Ps, NxB ∞ [#]"),
        (b"Diagram \x9e", "cp1252", "Diagram [#]"),
        ("It’s “e4” or… £100, «très» bon".encode("cp1252"), "cp1252", "It’s “e4” or… £100, «très» bon"),
        ("že lažje, mož, Łódź ".encode("cp1250") + b"\xa4f3", "cp1250", "že lažje, mož, Łódź Nf3"),
        ("łączy miłą 15…Nf6".encode("cp1250"), "cp1250", "łączy miłą 15…Nf6"),
        ("тура і кінь".encode("cp1251") + b" e4\xb3", "cp1251", "тура і кінь e4=+"),
        ("Чёрные хочу ".encode("cp1251") + b"\xa3d1\xb5", "cp1251", "Чёрные хочу Qd1∓"),
    ],
)
def test_the_fonts_signs_become_text_and_letters_stay(stored, encoding, shown):
    assert readable(stored, lambda data: data.decode(encoding)) == shown


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Белые получают решающее преимущество, потому что чёрный король остался в центре.", "cp1251"),
        ("Črni je že izgubljen, saj beli trdnjavi ne more več preprečiti, da bi vzela še tretjega kmeta.", "cp1250"),
    ],
)
def test_the_encoding_is_detected_or_chosen(opened, text, encoding):
    game = Stored(notes=[(0, 2, b"\0\0" + text.encode(encoding) + b" \xa3d1")])
    assert next(opened(game).readings()).game.root.children[0].notes.text == f"{text} Qd1"
    assert next(opened(game, encoding="cp1252").readings()).game.root.children[0].notes.text != f"{text} Qd1"


def test_what_cannot_come_across_is_counted(opened):
    media = [(0, 0x10, b"x"), (0, 0x20, b"x"), (1, 0x20, b"x"), (1, 0x77, b"")]
    source = opened(Stored(kind=0x81), Stored(kind=3), Stored(notes=media), Stored(kind=3))
    assert [source.quick_pgn(entry) for entry in source.entries()] == [None]
    assert len(list(source.readings())) == 1
    assert [str(one).split("left out: ")[1] for one in source.omissions()] == [
        "deleted games (1).",
        "text pages (2).",
        "sounds (1).",
        "videos (2).",
        "annotations of an unknown kind (1).",
    ]


@pytest.mark.parametrize(
    ("fields", "kept", "problem"),
    [
        ({"moves": framed(scrambled([128], 0) + scrambled([143], 1))}, 1, "its moves are damaged"),
        ({"moves": framed(scrambled([128], 0) + scrambled([12], 1))}, 1, "move 1... Qd8xd2 is not legal"),
        ({"pgn": "1. e4 f6 2. Qh5+ -- (2... g6 3. Qh4) 3. Qh4"}, 5, "move 2... -- is not legal"),
        ({"moves": framed(b"secret", 1)}, 0, "(mode 1). Export this game"),
        ({"moves": framed(b"", 8)}, None, "variant other than chess"),
        ({"moves": framed(bytes(28), 0x40)}, None, "each side needs a king"),
        ({"moves": framed(scrambled([254], 0) * 6000)}, 0, "levels of variations"),
        ({"moves": b"\0\xff\xff\xff"}, None, "past the end of Games.cbg"),
        ({"kind": 0}, None, "its record is damaged"),
        ({"notes": [(0, 0x07, b"")]}, 2, "some of its annotations"),
    ],
)
def test_a_damaged_game_costs_only_itself(opened, fields, kept, problem):
    source = opened(Stored(), Stored(**fields), Stored())
    before, reading, after = source.readings()
    assert (before.damage, after.damage) == ((), ())
    assert problem in problems_of(reading)
    assert (reading.game and len(list(reading.game.root.descendants()))) == kept


def test_a_whole_game_may_run_on_past_its_missing_end_mark(read):
    moves = framed(encoded("1. e4 e5 2. Nf3")[4:-1] + scrambled([143], 3) + b"another record")
    assert not read(moves=moves, length=2).damage
    assert read(moves=moves, length=3).damage


def test_an_old_database_opens_with_its_names_in_any_case(tmp_path):
    for number, (suffix, data) in enumerate(files_of([Stored(VARIATIONS, EVERYTHING)], is_old=True).items()):
        (tmp_path / (f"OLD{suffix.upper()}" if number % 2 else f"old{suffix}")).write_bytes(data)
    source = open_source(tmp_path / "old.cbh")
    [reading] = source.readings()
    assert (reading.damage, source.problems(), reading.game.tags["White"]) == ((), [], "Novak, Ana")
    assert reading.game.root.children[0].notes.glyphs == (1, 14, 142)


@pytest.mark.parametrize("suffix", [".cbg", ".cbp", ".cbt", ".cba", ".cbc", ".cbs"])
def test_a_missing_file_is_named(tmp_path, suffix):
    path = write_database(tmp_path / "Games.cbh", [Stored(notes=EVERYTHING)])
    path.with_suffix(suffix).unlink()
    if suffix in (".cbg", ".cbp", ".cbt"):
        with pytest.raises(PotezaError, match=f"without Games{suffix}"):
            open_source(path)
    else:
        source = open_source(path)
        assert [f"Games{suffix} is missing" in str(problem) for problem in source.problems()] == [True]
        assert next(source.readings()).game.root.end().ply == 2


@pytest.mark.parametrize("suffix", [".cbh", ".cbg", ".cba", ".cbp"])
def test_a_file_that_is_cut_off_is_named_and_the_games_before_the_cut_are_read(tmp_path, suffix):
    games = [Stored(notes=EVERYTHING), Stored(notes=EVERYTHING, black=(b"Last", b""))]
    path = write_database(tmp_path / "Games.cbh", games)
    path.with_suffix(suffix).write_bytes(path.with_suffix(suffix).read_bytes()[:-2])
    source = open_source(path)
    assert [f"Games{suffix} is cut off" in str(problem) for problem in source.problems()] == [True]
    assert [bool(one.damage) for one in source.readings()] == [False] + [True] * (suffix != ".cbh")


@pytest.mark.parametrize(
    ("name", "data", "problem"),
    [
        ("a.cbh", b"secret" * 20, "or is protected"),
        ("a.cbh", b"", "cut off"),
        ("a.cbv", b"secret" * 20, "or has a password"),
        ("a.cbv", archive_of({"a.2cbh": b"new"}), "no database in the .cbh format"),
        ("a.cbv", archive_of({"a.cbh": bytes(500_000)}, 1, 61_440), "cut off or damaged"),
        ("a.cbz", b"secret", "locked with a password"),
        ("a.2cbh", b"new", "a new database of the type .cbh"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_its_reason(tmp_path, name, data, problem):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PotezaError, match=problem):
        open_source(tmp_path / name)


def test_moves_past_four_gigabytes_are_found(tmp_path):
    class Huge(io.BytesIO):
        def seek(self, offset, whence=0):
            assert whence or not 26 <= offset < 2**32
            return super().seek(offset % 2**32, whence) + 2**32

    files = files_of([Stored()])
    files[".cbj"] = files[".cbj"][: 32 + 0x21] + b"\1" + files[".cbj"][32 + 0x22 :]
    openers = {suffix: lambda data=data: io.BytesIO(data) for suffix, data in files.items()}
    path = tmp_path / "Games.cbh"
    source = DatabaseSource(database_of(path), Files(path, openers | {".cbg": lambda: Huge(files[".cbg"])}), None)
    assert next(source.readings()).game.root.end().ply == 2


@pytest.mark.parametrize("method", range(4))
def test_an_archive_has_the_same_games_and_writes_nothing(tmp_path, opened, method):
    games = [Stored(VARIATIONS, EVERYTHING, white=(b"Player %d" % number, b"")) for number in range(20)]
    (folder := tmp_path / "archive").mkdir()
    members = {f"..\\..\\Games{suffix.upper()}": data for suffix, data in files_of(games).items()}
    (path := folder / "Week.cbv").write_bytes(archive_of(members, method))
    source = open_source(path)
    assert [write_game(one.game) for one in source.readings()] == [
        write_game(one.game) for one in opened(*games).readings()
    ]
    assert (source.problems(), list(folder.iterdir())) == ([], [path])


def test_a_damaged_block_costs_only_its_games(tmp_path):
    games = [Stored(notes=[(0, 2, b"\0\0" + (b"Comment %d. " % number) * 330)]) for number in range(6)]
    path = write_archive(tmp_path / "Week.cbv", games, method=0)
    data = path.read_bytes()
    at = data.index(b"Comment 3.") + 2000
    path.write_bytes(data[:at] + b"#" + data[at + 1 :])
    damaged = [number for number, one in enumerate(open_source(path).readings()) if one.damage]
    assert 3 in damaged
    assert len(damaged) <= 2


def test_an_archive_that_is_cut_off_or_holds_more_says_so(tmp_path):
    path = write_archive(tmp_path / "Week.cbv", [Stored()])
    data = path.read_bytes()
    path.write_bytes(data[:-1])
    assert "Week.cbv is cut off" in str(open_source(path).problems()[0])
    path.write_bytes(data[: 8 + 10 * 173 + 500])
    with pytest.raises(PotezaError, match="is cut off"):
        open_source(path)
    files = {"a": files_of([Stored()]), "b": files_of([Stored()] * 2)}
    path.write_bytes(archive_of({stem + end: data for stem in files for end, data in files[stem].items()}))
    source = open_source(path)
    assert len(list(source.entries())) == 2
    assert "only “b” was read" in str(source.problems()[0])


def test_a_large_member_is_never_held_in_memory(tmp_path):
    files = files_of([Stored(notes=[(0, 2, b"\0\0" + b"x" * 60_000)], moves=encoded("1. e4"))] * 150)
    (path := tmp_path / "Large.cbv").write_bytes(archive_of({f"a{end}": one for end, one in files.items()}, 0, 61_440))
    source = open_source(path)
    source.quick_pgn(next(source.entries()))
    tracemalloc.start()
    try:
        assert sum(len(source.quick_pgn(entry)) for entry in source.entries()) > 9_000_000
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_damaged_block_unpacks_to_little_or_is_refused():
    """An archive's checksums keep most damage from the unpacking, so it is tried here on its own."""
    data = files_of([Stored(VARIATIONS, EVERYTHING)] * 3)[".cba"] + bytes(3000)
    blocks, refused = [packed(data, method) for method in range(4)], 0
    assert all(unpack_block(block) == data for block in blocks)
    for seed in range(4 * SEEDS):
        try:
            assert len(unpack_block(mutated(blocks[seed % 4], random.Random(seed)))) <= 2**16
        except ValueError:
            refused += 1
    assert refused
    with pytest.raises(ValueError, match="too large"):
        unpack_block(packed(bytes(70_000), 1))


@pytest.mark.parametrize("suffix", [".cbh", ".cbg", ".cba", ".cbp .cbt .cbc .cbs .cbe .cbj .cbl", ".cbv"])
def test_damaged_files_get_messages(tmp_path, suffix):
    odd = [(1, 0x09, b"\1\0\1" + bytes(8) + b"\5\0Think"), (1, 0x13, b"\0\0\0\1\0\0" + bytes(40))]
    games = [Stored(VARIATIONS, EVERYTHING, teams=((b"Ptuj", 2, 129), None), tag=b"Tag"), Stored(FOUR_QUEENS, odd)]
    games += [Stored(SPECIAL_MOVES, mode=5), Stored(CHESS960, mode=10)]
    write = write_archive if suffix == ".cbv" else write_database
    main = write(tmp_path / ("Games.cbv" if suffix == ".cbv" else "Games.cbh"), games)
    fuzz(main, tmp_path / "damaged", seeds=SEEDS // 2, suffixes=suffix.split())


def _tags_and_problems(path):
    source = open_source(path)
    return next(iter(source.readings())).game.tags, "\n".join(map(str, source.problems()))


def test_a_link_and_a_search_index_open_the_database(tmp_path):
    base = write_database(tmp_path / "base.cbh", [Stored()])
    (index := tmp_path / "base.CIT2").touch()
    assert open_source(index).path == base
    if os.name == "posix":
        (link := tmp_path / "Favourite.cbh").symlink_to(base)
        assert open_source(link).path == base.resolve()


@only_on(hasattr(os, "mkfifo"), "it needs a named pipe among the files")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "base.cbh")
    with pytest.raises(PotezaError, match="is a pipe"):
        open_source(tmp_path / "base.cbh")


@pytest.mark.parametrize(("suffix", "size"), [(".cba", 0), (".cbj", 40), (".cbt", 40)])
def test_a_cut_file_is_named_and_costs_only_what_it_held(tmp_path, suffix, size):
    base = write_database(tmp_path / "base.cbh", [Stored(annotator=b"Novak")])
    os.truncate(base.with_suffix(suffix), size)
    tags, problems = _tags_and_problems(base)
    assert f"base{suffix} is cut off" in problems and tags["Annotator"] == "Novak"


def test_the_counters_of_a_short_record_are_no_fields(tmp_path):
    base = write_database(tmp_path / "base.cbh", [Stored()], is_old=True)
    record = struct.pack("<9x25s16sII", b"Bulletin", b"Club", 700_000, 1)
    base.with_suffix(".cbs").write_bytes(struct.pack("<IiIIiII", 1, 0, 1234567890, 49, -1, 1, 0) + record)
    tags, _ = _tags_and_problems(base)
    assert {name for name in tags if name.startswith("Source")} == {"SourceTitle", "Source"}


def test_an_evaluation_in_the_unpublished_old_form_is_counted_and_not_guessed(tmp_path):
    base = write_database(tmp_path / "base.cbh", [Stored("1. e4", [(0, 0x21, b"\x20" + bytes(31))])])
    (reading,) = open_source(base).readings()
    assert "%eval" not in write_game(reading.game) and reading.left_out == ("annotations of an unknown kind",)
