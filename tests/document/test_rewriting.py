"""Deleting, moving and tagging games leaves all else in their file as it was."""

import hashlib

import pytest

from frontend.document.origin import Origin
from frontend.document.rewriting import Rewriter
from frontend.game.tree import Game
from frontend.message import PotezaError
from frontend.rules import limits, rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import formats_of

A = '[Event "Žužemberk"]\r\n[White "Čeh"]\r\n\r\n1.e4   e5 {as written} *\r\n\r\n'
B = '[Event "b"]\r\n[Annotator "X"]\r\n\r\n1. d4 Ke3 damaged 1-0\r\n\r\n'
C = '[White "c"]\r\n\r\n1. c4 0-1'


def rewriter(path, data, encoding=None):
    path.write_bytes(data)
    return Rewriter(open_source(path, encoding))


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", "\ufeff"), ("cp1250", ""), ("utf-16-le", "\ufeff")])
def test_the_text_around_games_stays_in_its_place(tmp_path, encoding, mark):
    path, head, prose = tmp_path / "a.pgn", mark + "Club games\r\n\r\n", "Second round\r\n\r\n"
    data = (head + A + prose + B + C).encode(encoding)
    rewriter(path, data, encoding).arrange([2, 3], {1})
    assert path.read_bytes() == (head + prose + B + C).encode(encoding)
    rewriter(path, data, encoding).arrange([3, 1, 2], {3})
    assert path.read_bytes() == (head + C + "\r\n\r\n" + A + prose + B).encode(encoding)
    rewriter(path, data, encoding).arrange([], {1, 2, 3})
    assert path.read_bytes() == (head + prose).encode(encoding)


def test_only_the_lines_of_the_tags_change(tmp_path):
    file = rewriter(tmp_path / "a.pgn", (A + B + C).encode("cp1250"), "cp1250")
    source, tags = file.source, {"Event": 'Š "1"', "Annotator": "", "Site": "Bled"}
    file.replace({n: source.with_tags(file.entries[n], source.bytes_of(file.entries[n]), tags) for n in (2, 3)})
    event, site = '[Event "Š \\"1\\""]\r\n', '[Site "Bled"]\r\n'
    b, c = event + site + "\r\n1. d4 Ke3 damaged 1-0\r\n\r\n", event + '[White "c"]\r\n' + site + "\r\n1. c4 0-1"
    assert source.path.read_bytes() == (A + b + c).encode("cp1250")


def test_games_that_would_run_together_are_not_written(tmp_path):
    data = b'e4 e5 *\n\n[Event "a"]\n\n1. d4\n'
    with pytest.raises(PotezaError, match="told apart"):
        rewriter(tmp_path / "a.pgn", data).arrange([2, 1], {1})
    assert (tmp_path / "a.pgn").read_bytes() == data


@pytest.mark.parametrize("written_as", formats_of(rules_for("shogi"))[:2], ids=lambda one: one.name)
def test_shogi_games_are_moved_deleted_and_tagged(tmp_path, written_as):
    path, texts = tmp_path / f"a{written_as.suffixes[0]}", []
    for move in ("7g7f", "2g2f", "5g5f"):
        game = Game(rules_for("shogi").start(), {"Event": move})
        game.add(game.root, move)
        texts.append(written_as.write(game))
    whole = written_as.separator.join(texts).encode()
    for order, lifted in (([3, 1, 2], {3}), ([2, 3], {1}), ([2, 1, 3], {1})):
        rewriter(path, whole).arrange(order, lifted)
        assert path.read_bytes().decode() == written_as.separator.join(texts[number - 1] for number in order)
    file = rewriter(path, whole)
    file.replace({2: file.source.with_tags(file.entries[2], file.source.bytes_of(file.entries[2]), {"Event": "王将"})})
    assert path.read_bytes() == whole.replace(b"2g2f", "王将".encode())


def test_new_tags_are_in_the_files_code_page(tmp_path):
    text = A.replace("as written", "Črni je žrtvoval lovca, češ da beli ne bo našel obrambe.") + B
    file = rewriter(tmp_path / "a.pgn", text.encode("cp1250"))
    file.replace({2: file.source.with_tags(file.entries[2], B.encode(), {"Event": "Škofja Loka"})})
    assert file.source.path.read_bytes() == text.replace('"b"', '"Škofja Loka"').encode("cp1250")


def test_lines_that_end_in_cr_stay_so(tmp_path):
    a, b, c = (one.replace("\r\n", "\r").encode() for one in (A, B, C))
    rewriter(path := tmp_path / "a.pgn", a + b + c).arrange([3, 2, 1], ())
    assert path.read_bytes() == c + b"\r\r" + b + a
    tagged = open_source(path).with_tags(rewriter(path, b).entries[1], b, {"Annotator": "", "Site": "Bled"})
    assert tagged == b.replace(b'Annotator "X"', b'Site "Bled"')


def test_a_game_that_another_program_adds_meanwhile_is_not_lost(tmp_path):
    file = rewriter(path := tmp_path / "a.pgn", (A + B).encode())
    path.write_bytes(longer := (A + B + C).encode())
    with pytest.raises(PotezaError, match="changed meanwhile"):
        file.arrange([2], {1})
    assert path.read_bytes() == longer


def test_a_file_that_is_not_read_to_its_end_is_not_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHOGI_LINES", 20)
    game = "V2.2\nPI\n+\n+7776FU\n"
    with pytest.raises(PotezaError, match="game 2: the game has more than 20 lines"):
        rewriter(tmp_path / "a.csa", "/\n".join([game, game + "'*Long\n" * 30, game]).encode())


@pytest.mark.parametrize(("numbers", "text"), [([1], A), ([2], B)], ids=["first", "second"])
def test_games_that_are_taken_out_keep_the_files_byte_order_mark(tmp_path, numbers, text):
    file = rewriter(tmp_path / "a.pgn", (A + B).encode("utf-16"))
    assert b"".join(file.source.file.as_stored(file.text_of(numbers))) == text.encode("utf-16")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.pgn", "\ufeff" + A + B), ("a.csa", "V2.2\nPI\n+\n+7776FU\n/\nV2.2\nPI\n+\n+2726FU\n")],
    ids=["byte order mark", "separator"],
)
def test_an_open_game_is_found_again_after_it_has_been_moved(tmp_path, name, text):
    file = rewriter(path := tmp_path / name, text.encode())
    origins = [Origin.of(file.source, entry) for entry in file.entries.values()]
    for origin, (entry, data) in zip(origins, file.source.spans(), strict=True):
        of_all_bytes = hashlib.sha256(data.strip().replace(b"\r\n", b"\n")).hexdigest()[:20]
        assert origin._replace(digest=of_all_bytes).locate(file.source) == entry
    file.arrange([2, 1], {2})
    assert [origin.locate(open_source(path)).number for origin in origins] == [2, 1]
