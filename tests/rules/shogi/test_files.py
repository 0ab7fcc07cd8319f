import io
import random

import pytest
from rsshogi.record import Record

from frontend.game.notes import Notes
from frontend.game.outcome import Ending, Outcome, Side
from frontend.message import PotezaError
from frontend.rules.files import is_position, open_source, read_position, source_to_add_to
from frontend.rules.formats import open_book, write_game
from frontend.rules.shogi.files.csa import CSA
from frontend.rules.shogi.files.sfen_lines import SFEN
from tests.helpers import CHESS, poteza
from tests.rules.shogi.helpers import CROWDED, DATA, SHOGI, main_line, outline, random_game, read

KIF = (DATA / "branches.kifu").read_text(encoding="utf-8")
MOVES = "7g7f 3c3d 8h2b+ 3a2b B*4e"


def lines_of(game):
    return [" ".join(one.position.move for one in end.path()) for end in game.root.descendants() if not end.children]


def test_kif_with_variations_comments_and_times():
    [game], damage = read(KIF)
    assert not damage and game.outcome == Outcome(Side.FIRST, Ending.RESIGNATION)
    assert lines_of(game) == [MOVES, "7g7f 3c3d 2g2f", "7g7f 8c8d 7i6h", "7g7f 8c8d 6i7h", "7g7f 4a3b", "2g2f"]
    second = game.root.children[0].children[0].notes
    assert (second.text, second.duration("emt")) == ("角道を開ける\n二行目", 63)
    assert {"Date": "2026.03.07", "Sente": "Pogon", "持ち時間": "10分+30秒"}.items() <= game.tags.items()
    written = write_game(game)
    assert "   2 ３四歩(33)    ( 1:03/00:01:03)+\n" in written and "開始日時：2026/03/07 10:00:00\n" in written


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: text.replace("\n", "\r\n").encode("cp932"),
        lambda text: text.encode("euc_jp"),
        lambda text: text.encode("utf-16"),
        lambda text: "\ufeff" + text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: text.replace("：", ":").replace("同\u3000", "同").replace("７六", "76").replace("３四", "3四"),
        lambda text: text.replace("(77)", "（７７）").replace("   1 ", "1.\t▲").replace("角打", "角"),
        lambda text: "My best game\n\n" + text.replace("   ", "\u00a0") + "\x1a",
    ],
)
def test_untidy_kif_reads_like_clean(untidy):
    [game], damage = read(untidy(KIF))
    assert not damage and write_game(game) == write_game(read(KIF)[0][0])


@pytest.mark.parametrize(
    ("old", "new", "words", "kept"),
    [
        ("同\u3000銀(31)", "同\u3000金(31)", ["line 15", "同 金", "3a"], 6),
        ("   4 同\u3000銀(31)   ( 0:01/00:01:04)\n", "", ["line 15", "move 5", "move 4"], 6),
        ("７八金(69)", "七八", ["line 28", "七八"], 5),
        ("変化：1手", "変化：40手", ["line 33", "40"], 5),
        ("*二行目", "二行目", ["line 13", "二行目"], 6),
    ],
)
def test_damage_is_named_and_the_rest_opens(old, new, words, kept):
    [game, sound], [problem] = read(KIF.replace(old, new) + KIF)
    assert all(word in problem for word in ("test.txt", "game 1", *words)), problem
    assert len(lines_of(game)) == kept and game.outcome.winner is Side.FIRST and len(lines_of(sound)) == 6


@pytest.mark.parametrize(
    "text",
    [
        "▲76歩 △34歩",
        "▲７６歩、△３四歩 まで2手で中断",
        "1. P-7f P-3d",
        "7g7f 3c3d",
        'V2 cup final\n1 ７六歩(77)\n*[Event "x"]\n2 ３四歩(33)',
    ],
)
def test_pasted_moves(text):
    [game], damage = read(text)
    assert main_line(game) == "7g7f 3c3d" and not damage


def test_pasted_positions_and_chess_with_japanese_comments():
    address = "https://lishogi.org/editor/" + CROWDED.replace(" ", "_").replace("+", "%2B")
    assert is_position(address) and read_position(address, CHESS).fen() == CROWDED
    assert read("position startpos")[0][0].rules is SHOGI and read("1. e4 {先手: good} e5 *")[0][0].rules is CHESS


def test_each_game_of_a_file_keeps_its_own_headers():
    problem = (DATA / "problem.kifu").read_text(encoding="utf-8")
    games, damage = read(f"作者：X\n{problem}\n作者：Y\n{problem}")
    assert [game.tags["作者"] for game in games] == ["X", "Y"] and not damage
    games, damage = read("$EVENT:a\nPI\n+\n+7776FU\n'summary:time up:p lose:q win\n$EVENT:b\nPI\n+\n")
    assert [(game.tags["Event"], game.outcome) for game in games] == [
        ("a", Outcome(Side.SECOND, Ending.TIME)),
        ("b", None),
    ]


def test_comments_stay_as_and_where_they_are():
    notes = "**解析 0\u3000広い\n&栞\n"
    [game], _ = read(f"1 ７六歩(77)\n{notes}変化：1手\n*別の道\n1 ２六歩(27)")
    assert game.root.children[1].notes.text == "別の道" and notes in write_game(read(CSA.write(game))[0][0])


def test_another_variant_is_named():
    games, [problem] = read(KIF.replace("平手", "五々将棋"))
    assert not games and "五々将棋" in problem


@pytest.mark.parametrize("text", ["1 ７六歩(77)\n2 ５五歩打\n3 反則勝ち", "PI\n+\n+7776FU\n-0055FU\n%ILLEGAL_MOVE"])
def test_a_game_lost_by_an_illegal_move_is_not_damaged(text):
    [game], damage = read(text)
    assert not damage and game.outcome == Outcome(Side.FIRST, Ending.FOUL) and "反則" in game.root.end().notes.text


def test_ki2_csa_and_a_problem():
    [printed], damage = read((DATA / "printed.ki2u").read_bytes())
    assert main_line(printed) == "7g7f 3c3d 8h2b+ 3a2b 4i5h 4a5b B*5e B*3c 5e3c 2a3c 5h6h 5b4b 6i7h"
    assert not damage and printed.outcome.winner is Side.FIRST
    [first, second], damage = read((DATA / "game.csa").read_text("utf-8") + "/\nPI82HI22KA\n-\n-5142OU\n%CHUDAN")
    assert main_line(first) == MOVES and first.tags["Event"] == "Practice, round one" and not damage
    assert second.root.position.fen() == SHOGI.handicaps["Two-piece"] and second.outcome is None
    [problem], damage = read((DATA / "problem.kifu").read_bytes())
    assert problem.root.position.fen() == "4k4/9/4+P4/9/9/9/9/9/9 b G12P2r2b3g4s4n4l5p 1"
    assert not damage and problem.outcome == Outcome(Side.FIRST, Ending.MATE)


@pytest.mark.parametrize("seed", range(25))
def test_any_tree_survives_writing_and_reading(seed):
    rng = random.Random(seed)
    start = SHOGI.read_position(rng.choice(["startpos", CROWDED[:-1] + "57", *SHOGI.handicaps.values()][:5]))
    game = random_game(rng, rng.randrange(1, 90), start)
    ending = rng.choice(list(Ending))
    game.set_outcome(game.head.position.outcome() or rng.choice([None, Outcome(rng.choice([*Side, None]), ending)]))
    for _ in range(25):
        node = rng.choice([game.root, *game.root.descendants()])
        if node is not game.head and (gestures := node.position.gestures()):
            node = game.add(node, rng.choice(gestures).move, again=True)
            words = rng.choices(["変化：3手", "a, b", "\n", "%TORYO", "*", "č", "1 投了"], k=3)
            game.annotate(node, Notes().with_text("".join(words))._replace(glyphs=(2,) * rng.randrange(2)))
    [again], damage = read(write_game(game))
    assert not damage and outline(again) == outline(game) and again.outcome == game.outcome
    [by_csa], [by_sfen] = read(CSA.write(game))[0], read(SFEN.write(game))[0]
    assert main_line(by_csa) == main_line(by_sfen) == main_line(game) and by_csa.outcome == game.outcome


@pytest.mark.parametrize("seed", range(5))
def test_rsshogi_and_we_read_each_other(seed):
    game = random_game(random.Random(seed), 150)
    for record in (Record.from_kif_str(write_game(game)), Record.from_csa_str(CSA.write(game))):
        assert record.to_usi_position().partition("moves ")[2] == main_line(game)
        for text in (record.to_kif(), record.to_ki2(), record.to_csa()):
            [again], damage = read(text)
            assert main_line(again) == main_line(game) and not damage


@pytest.mark.parametrize("path", sorted(DATA.iterdir()), ids=lambda path: path.name)
def test_mangled_bytes_never_raise(path):
    rng, data = random.Random(1), path.read_bytes()
    opened = 0
    for _ in range(300):
        lines = data.splitlines(keepends=True)
        for _ in range(rng.randint(1, 4)):
            at, cut = rng.randrange(len(lines)), rng.randrange(25)
            lines[at] = lines[at][:cut] + rng.choice([b"", rng.randbytes(2), b"0", rng.choice(lines)[cut:]])
        try:
            games, _ = read(b"".join(lines), path.name)
        except PotezaError:
            continue
        opened += all(read(write_game(game), path.name)[0] for game in games)
    assert opened > 200


def test_saving_keeps_the_encoding_and_the_other_games(tmp_path):
    path, [game] = tmp_path / "games.kif", read(KIF)[0]

    def save(source, entry):
        target = io.BytesIO()
        source.write_with(target, entry, game)
        path.write_bytes(target.getvalue())

    save(source_to_add_to(path, SHOGI), None)
    first = path.read_bytes()
    assert "encoding=Shift_JIS\n# A game with variations" in first.decode("cp932")
    save(source_to_add_to(path, SHOGI), None)
    game.tags["Sente"] = "Črt"
    source = open_source(path)
    save(source, list(source.entries())[1])
    names = [one.game.tags["Sente"] for one in open_source(path).readings()]
    assert path.read_bytes().startswith(first) and names == ["Pogon", "Črt"]
    for rules, name in ((CHESS, "games.kif"), (SHOGI, "new.pgn"), (SHOGI, "new.ki2")):
        with pytest.raises(PotezaError, match="cannot go into"):
            source_to_add_to(tmp_path / name, rules).write_with(io.BytesIO(), None, type(game)(rules.start()))


def test_convert():
    done = poteza("convert", DATA / "branches.kifu", "--to", "sfen")
    assert (done.returncode, done.stdout) == (0, f"position startpos moves {MOVES}\n") and "left out" in done.stderr
    assert "+0045KA\nT5\n%TORYO" in poteza("convert", "-", "--to", "csa", input=KIF).stdout
    assert "同\u3000銀(31)" in poteza("convert", DATA / "game.csa").stdout
    refused = poteza("convert", DATA / "game.csa", "--to", "pgn")
    assert refused.returncode == 1 and "kif, csa, sfen" in refused.stderr


@pytest.mark.parametrize(
    ("start", "unit"),
    [("sfen ", "9/"), ("startpos moves 7g7f ", "1"), ("手合割：平手", "\r")],
    ids=["sfen", "word", "CR"],
)
def test_long_runs_do_not_hang_the_readers(start, unit):
    games, damage = read(f"{start}{unit * 600_000}x")
    assert games or damage


TWO_MOVES = "1 ７六歩(77)\n2 ３四歩(33)\n"


@pytest.mark.parametrize(
    ("text", "result", "comment"),
    [
        (TWO_MOVES + "3 投了\n4 詰み\n5 中断", "0-1", ""),
        (TWO_MOVES + "3 中断\n4 投了", "0-1", ""),
        (TWO_MOVES + "3 不詰", "*", "不詰"),
        (TWO_MOVES + "3 不戦敗", "0-1", "不戦敗"),
        ("▲７六歩 △３四歩\nまで2手で封じ手", "*", "封じ手"),
        ("▲７六歩 △３四歩 まで2手で不詰", "*", "不詰"),
        ("PI\n+\n+7776FU\n-3334FU\n%TORYO\n%CHUDAN", "0-1", ""),
        ("PI\n+\n+7776FU\n-3334FU\n%ERROR", "*", "%ERROR"),
    ],
)
def test_the_first_result_holds_and_a_word_without_a_result_is_kept(text, result, comment):
    [game], damage = read(text)
    assert not damage and (game.tags["Result"], game.root.end().notes.text) == (result, comment)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TWO_MOVES + "3 投了\n4 千日手", "contradicts"),
        (TWO_MOVES + "3 投了\n4 ２六歩(27)", "after the end"),
        ("PI\n+\n+7776FU\n-3334FU\n%TORYO\n%KACHI", "contradicts"),
        ("startpos moves 7g7f 3c3d resign win", "contradicts"),
    ],
)
def test_what_contradicts_an_ending_is_reported(text, words):
    [game], [problem] = read(text)
    assert words in problem and game.tags["Result"] == "0-1"


def test_a_game_may_go_on_after_an_interruption():
    [game], damage = read(TWO_MOVES + "3 中断 (5:00/00:05:00)\n3 ２六歩(27)\n4 投了 (0:07/)\n4 投了 (0:07/)")
    assert game.end.notes.duration("endtime") == 7
    assert not damage and main_line(game) == "7g7f 3c3d 2g2f" and game.tags["Result"] == "1-0"


def test_the_time_of_an_ending_survives_csa():
    [game], _ = read(TWO_MOVES + "3 投了 (12:30/00:12:30)")
    assert CSA.write(game).endswith("%TORYO\nT750\n") and write_game(read(CSA.write(game))[0][0]) == write_game(game)


@pytest.mark.parametrize("marker", ["%+ILLEGAL_ACTION", "%-ILLEGAL_ACTION", "%OUTE_SENNICHITE", "%SENNICHITE"])
def test_the_position_decides_a_perpetual_check(marker):
    moves = "-7484HI\n+8979OU\n-8474HI\n+7989OU\n" * 3
    [game], _ = read(f"P-11OU74HI\nP+89OU\n-\n{moves}{marker}")
    assert game.outcome == Outcome(Side.FIRST, Ending.PERPETUAL_CHECK)


def test_a_flipped_book_is_read_and_edited_where_it_stores_a_position(tmp_path):
    (path := tmp_path / "book.db").write_text(
        "sfen 4k4/9/9/9/9/9/9/1+R7/4K4 b 2Gs 1\nG*5b none 0 0 3\n8h8b none 0 0 2\n"
    )
    position = SHOGI.read_position("4k4/7+r1/9/9/9/9/9/9/4K4 w S2g 8")
    assert open_book(SHOGI, path).moves(position) == [("G*5h", 3), ("2b2h", 2)]
    path.write_bytes(open_book(SHOGI, path).with_weight(position, "2b2h", 9))
    assert (
        open_book(SHOGI, path).moves(position) == [("2b2h", 9), ("G*5h", 3)]
        and path.read_text("utf-8").count("sfen") == 1
    )
