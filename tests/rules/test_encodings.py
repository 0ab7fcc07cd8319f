"""Files of games in every encoding of the manual."""

import io
from pathlib import Path

import pytest

from frontend.encoding import UnknownEncodingError
from frontend.rules.files import open_source
from frontend.rules.text_file import clean_text


def pgn(name):
    return f'[Event "Open"]\n[Site "?"]\n[White "{name}"]\n[Black "Smith"]\n\n1. e4 e5 {{a good move}} 2. Nf3 *\n\n'


def names(data, file="test.pgn"):
    source = open_source(Path(file), contents=data)
    listed = [source.tags_of(*span)[source.rules.side_names[0]] for span in source.spans()]
    assert listed == [one.game.tags[source.rules.side_names[0]] for one in source.readings()]
    return listed


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Lenič, Luka", "cp1250"),
        ("Šebenik, Matej", "cp1250"),
        ("Ljubojević", "cp1250"),
        ("Wojtaszek, Radosław", "cp1250"),
        ("Hübner", "cp1252"),
        ("Vachier-Lagravère", "cp1252"),
        ("Leitão", "cp1252"),
        ("Таль", "cp1251"),
        *(("Lenič", wide) for wide in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be")),
    ],
)
def test_one_name_is_enough(name, encoding):
    assert names(pgn(name).encode(encoding)) == [name]
    assert names(pgn(name).replace("\n", "\r").encode(encoding)) == [name]


def test_the_first_foreign_letter_may_come_late():
    source = open_source(Path("test.pgn"), contents=(pgn("Jones") * 8000 + pgn("Lenič")).encode("cp1250"))
    assert source.tags_of(*list(source.spans())[-1])["White"] == "Lenič"
    assert source.encoding == "cp1250" and source.guessed_encoding


def test_a_game_in_utf8_among_games_in_a_code_page():
    data = pgn("Таль").encode() * 50 + pgn("Kovačič").encode("cp1250") + pgn("Muñoz").encode()
    assert names(data) == ["Таль"] * 50 + ["Kovačič", "Muñoz"]


@pytest.mark.parametrize(
    ("declared", "encoding"), [("Shift_JIS", "cp932"), ("EUC-JP", "euc_jp"), ("Shift_JIS", "utf-8")]
)
def test_a_declared_encoding_holds(declared, encoding):
    text = f"'CSA encoding={declared}\nV3.0\nN+林\nPI\n+\n+7776FU\n"
    assert names(text.encode(encoding), "test.csa") == ["林"]


def test_saving_keeps_the_byte_order_and_its_mark():
    data = ("\ufeff" + pgn("Lenič") + pgn("Jones")).encode("utf-16-be")
    source, target = open_source(Path("test.pgn"), contents=data), io.BytesIO()
    entry = list(source.entries())[1]
    source.write_with(target, entry, source.read(entry).game)
    assert target.getvalue().startswith(("\ufeff" + pgn("Lenič")).encode("utf-16-be"))


def test_where_chardet_has_no_answer_the_encoding_is_asked_for():
    data = pgn("üśŹ\xa0").encode("cp852")
    with pytest.raises(UnknownEncodingError, match=r"test\.pgn cannot be recognised.*--encoding"):
        names(data)
    assert next(open_source(Path("test.pgn"), "cp852", data).readings()).game.tags["White"] == "üśŹ"
    assert names(pgn("Lenič").encode() + b"\0" * 300) == ["Lenič"]


def test_a_joiner_stays_only_where_it_spells_something():
    family = "\U0001f468\u200d\U0001f467"
    assert clean_text(f"Nf\u200d3 {family} \u200cč") == f"Nf3 {family} č"
