"""What a file says keeps its place and its meaning when the game is saved."""

import io
from pathlib import Path

import chess.pgn
import pytest

from frontend.config.settings import Settings
from frontend.game.outcome import Ending, Outcome, Side
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.rules.shogi.files.csa import CSA
from frontend.rules.shogi.files.kif import KIF
from frontend.rules.shogi.files.sfen_lines import SFEN
from frontend.study.handout.blocks import Paragraph, blocks_of
from frontend.ui.notation.rows import Kind, Outline


def read(text):
    [reading] = open_source(Path("game.txt"), contents=text.encode()).readings()
    assert not reading.damage
    return reading.game


@pytest.mark.parametrize(
    ("moves", "written"),
    [
        ("1. e4 (1. d4) {Then} e5", "1. e4 ( 1. d4 ) {Then} 1... e5"),
        ("1. e4 (1. d4) {or} (1. c4) {Then} e5", "1. e4 ( 1. d4 ) ( {or} 1. c4 ) {Then} 1... e5"),
        ("1. e4 (1. d4 d5 (1... f5) {and} 2. c4)", "1. e4 ( 1. d4 d5 ( 1... f5 ) {and} 2. c4 )"),
        ("1. e4 (1. d4) {Then [%clk 0:01:00]} e5", "1. e4 {[%clk 0:01:00]} ( 1. d4 ) {Then} 1... e5"),
        ("1. e4 (1. d4 (1. c4) {wins}) {The end}", "1. e4 {The end} ( 1. d4 {wins} ) ( 1. c4 )"),
        ("1. e4 ({An aside}) e5", "1. e4 {An aside} 1... e5"),
    ],
)
def test_a_comment_after_a_variation_introduces_the_next_move(moves, written):
    text = write_game(read(moves))
    assert text.endswith(f"\n{written} *\n\n") and write_game(read(text)) == text


def test_such_a_comment_in_the_notation_and_in_a_handout():
    game = read("1. e4 e5 2. Nf3 (2. Bc4) {Black guards with} 2... Nc6 *")
    rows = [(row.kind, row.nodes[-1].position.notation) for row in Outline(game, 10).rows]
    assert rows[1:] == [(Kind.PAIR, "Nf3"), (Kind.VARIATION, "Bc4"), (Kind.LEAD, "Nc6"), (Kind.PAIR, "Nc6")]
    blocks = (block for block in blocks_of([game], Settings()) if isinstance(block, Paragraph))
    texts = [block.spans[-1].text for block in blocks]
    assert texts[1].endswith("Bc4") and texts[2] == "Black guards with" and texts[3].endswith("Nc6")


def test_repeated_tags_are_joined_unless_they_identify_the_game():
    tags = '[Date "????.??.??"]\n[Note "One."]\n[Note "Two"]\n[Note ""]\n[Note "Three"]\n[Date "2024.03.09"]\n'
    game = read(tags + "\n1. e4 *")
    assert (game.tags["Note"], game.tags["Date"]) == ("One. Two / Three", "2024.03.09")
    [reading] = open_source(Path("a.pgn"), contents=b'[Black "Ana"]\n[Black "Bor"]\n\n1. e4 *').readings()
    assert "contradicts" in str(reading.damage[0][1])


@pytest.mark.parametrize(
    ("name", "standard"),
    [("Regular", "Standard"), ("", "Standard"), ("From Position", "From Position"), ("fischerandom", "Chess960")],
)
def test_a_variant_is_written_under_its_standard_name(name, standard):
    game = chess.pgn.read_game(io.StringIO(write_game(read(f'[Variant "{name}"]\n\n1. e4 *'))))
    assert not game.errors and game.headers["Variant"] == standard and game.next().san() == "e4"


@pytest.mark.parametrize("moves", [("1 ７六歩(77)", "2 ３四歩(33)"), ("▲７六歩", "△３四歩")])
def test_a_kifs_remarks_are_saved_but_not_shown(moves):
    remarks = ["# ---- Kifu  for Windows [V7] 100% 棋譜ファイル ----", "盤面反転", "#", "# Checked by Ana"]
    game = read("\n".join([*remarks[:2], "手合割：平手", moves[0], remarks[2], "*A comment", moves[1], remarks[3], ""]))
    assert [node.notes.text for node in game.main_line] == ["", "A comment", ""]
    game.annotate(game.end, game.end.notes.with_text("Typed").with_command("eval", "0.10"))
    text = KIF.write(game)
    lines = text.splitlines()
    assert [line for line in lines[1:] if line in remarks or "%kif" in line] == remarks
    assert lines[lines.index("#") - 1] == "*A comment" and "*[%eval 0.10]" in lines
    assert KIF.write(read(text)) == KIF.write(read(CSA.write(game))) == text


def test_the_remarks_of_csa_and_sfen_are_saved():
    ending = "%TORYO\n'P1-KY-KE-GI-KI-OU-KI-GI-KE-KY\n'summary:toryo:Ana win:Bor lose\n"
    game = read(f"V2.2\nPI\n+\n+7776FU\n{ending}")
    assert CSA.write(game).endswith(f"T0\n{ending}") and not game.end.notes.text
    game.set_outcome(Outcome(None, Ending.IMPASSE))
    again = read(CSA.write(game))
    assert again.outcome == game.outcome and again.end.notes.text == "summary:toryo:Ana win:Bor lose"
    game = read(text := "# Openings\nposition startpos moves 7g7f\n// The usual one\n")
    assert SFEN.write(game) == text and not SFEN.omission(game)


@pytest.mark.parametrize("ending", [Ending.RESIGNATION, Ending.TIME, Ending.UNSTATED])
def test_a_loss_out_of_turn_is_no_win_by_default(ending):
    game = read("▲７六歩 △３四歩")
    game.set_outcome(Outcome(Side.FIRST, ending))
    text = KIF.write(game)
    assert "不戦勝" not in text and "投了" not in text and text.endswith("先手の勝ち\n\n")
    assert read(text).outcome == read(CSA.write(game)).outcome == game.outcome


def test_a_real_win_by_default_stays_one():
    assert "1 不戦勝" in KIF.write(read("手合割：平手\n1 不戦勝\n"))
    assert "*不戦勝" in KIF.write(read("手合割：平手\n1 ７六歩(77)\n2 不戦勝\n"))


def test_a_terminals_colours_are_no_part_of_a_game():
    assert read("\x1b[32mposition startpos moves 7g7f\x1b[0m").end.position.move == "7g7f"
    assert read("1. \x1b[1;32me4\x1b[0m e5 *").end.ply == 2
