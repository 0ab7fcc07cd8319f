"""What reaches the disk, and what storage says about it."""

import os
import subprocess
import sys

import pytest

from frontend.config.atomic import remove_leftovers
from frontend.document.document import GameDocument
from frontend.document.errors import OriginLostError
from frontend.document.storage import SaveState
from frontend.game.tree import Game
from frontend.rules import rules_for
from frontend.rules.files import open_source
from tests.document.helpers import movetext, my_games, numbered_games, opened, play, saved
from tests.helpers import CHESS, LONG, only_on


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "eight.pgn").write_text(numbered_games(8), "utf-8")
    return path


def save(document, path=None):
    """Returns the error, if the save was refused."""
    errors = []
    document.storage.refused.connect(errors.append)
    document.storage.save_to(path or document.storage.origin.path)
    document.storage.flush()
    return next(iter(errors), None)


def comments_in(path):
    return [reading.game.root.notes.text for reading in open_source(path).readings()]


def test_an_edit_passes_through_each_state(qtbot, home):
    document, states = GameDocument(Game(CHESS.start())), []
    document.storage.changed.connect(lambda: states.append(document.storage.state))
    play(document, "e4")
    qtbot.waitUntil(lambda: SaveState.SAVED in states, timeout=LONG)
    assert states == [SaveState.AWAITING_WRITE, SaveState.WRITING, SaveState.SAVED]
    assert "1. e4 *" in my_games(home)[0].read_text("utf-8")


def test_an_edit_during_a_write_is_left_out_of_it_and_written_next(qtbot, home):
    document, texts = GameDocument(Game(CHESS.start())), []
    storage = document.storage
    play(document, "Nf3 Nf6 Ng1 Ng8 " * 100)

    def edit_once():
        storage.captured.disconnect(edit_once)
        document.type_comment("Late")

    storage.captured.connect(edit_once)
    storage.changed.connect(lambda: storage.path and texts.append("Late" in storage.path.read_text("utf-8")))
    qtbot.waitUntil(lambda: storage.state is SaveState.SAVED, timeout=LONG)
    assert (texts[0], texts[-1]) == (False, True) and len(my_games(home)) == 1


def test_a_failed_write_is_reported_until_one_succeeds(home):
    (home / "games").write_text("in the way")
    document = GameDocument(Game(CHESS.start()))
    play(document, "e4")
    document.storage.flush()
    assert document.storage.state is SaveState.WRITE_FAILED and document.storage.is_at_risk
    (home / "games").unlink()
    assert movetext(saved(document)) == "1. e4 *"
    assert document.storage.state is SaveState.SAVED and not document.storage.problem


def test_an_edit_stays_tied_to_its_place_in_its_file(file, home):
    document = opened(file, 6)
    document.type_comment("Mine")
    document.storage.flush()
    assert "Mine" not in file.read_text("utf-8") and opened(file, 2).game.root.notes.text == ""
    assert opened(file, 6).game.root.notes.text == "Mine"
    file.write_text("1. d4 *\n\n" + file.read_text("utf-8"), "utf-8")
    assert opened(file, 7).game.root.notes.text == "Mine"
    assert save(opened(my_games(home)[0])) is None
    assert comments_in(file) == [""] * 6 + ["Mine", "", ""]
    assert not my_games(home) and "Poteza" not in file.read_text("utf-8")


def test_two_games_of_one_file_are_saved_in_either_order(file):
    documents = [opened(file, number) for number in (2, 5)]
    for document, text in zip(documents, ("Second", "Fifth"), strict=True):
        document.type_comment(text)
    assert [save(document) for document in documents] == [None, None]
    assert comments_in(file) == ["", "Second", "", "", "Fifth", "", "", ""]


def test_of_two_games_with_the_same_text_the_edited_one_is_replaced(tmp_path):
    (file := tmp_path / "twins.pgn").write_text(numbered_games(1) * 3, "utf-8")
    document = opened(file, 2)
    document.type_comment("Middle")
    document.storage.flush()
    assert [opened(file, number).game.root.notes.text for number in (1, 2, 3)] == ["", "Middle", ""]
    save(document)
    assert comments_in(file) == ["", "Middle", ""]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("number", [1100, 1200])
def test_a_game_far_into_a_file_is_saved_without_a_search(tmp_path, monkeypatch, number, line_end):
    (file := tmp_path / "large.pgn").write_text(numbered_games(1200), "utf-8", newline=line_end)
    document, found = opened(file, number), []
    kind = type(open_source(file))
    spans = kind.spans
    with monkeypatch.context() as patch:
        patch.setattr(kind, "spans", lambda source: (found.append(span) or span for span in spans(source)))
        for comment in ("A long first comment", "Short"):
            document.type_comment(comment)
            assert save(document) is None
    assert 0 < len(found) < 10
    assert document.storage.origin == opened(file, number).storage.origin
    assert comments_in(file) == [*[""] * (number - 1), "Short", *[""] * (1200 - number)]


def test_an_edit_that_is_undone_leaves_no_working_copy(file, home):
    document = opened(file)
    document.type_comment("Mine")
    document.storage.flush()
    document.undo()
    document.storage.flush()
    assert not my_games(home) and not document.storage.is_modified


def test_a_game_that_another_program_has_changed_is_not_replaced(file, home):
    document = opened(file, 3)
    document.type_comment("Mine")
    file.write_text(theirs := file.read_text("utf-8").replace("Game 3", "Theirs"), "utf-8")
    assert isinstance(save(document), OriginLostError)
    assert file.read_text("utf-8") == theirs and "Mine" in my_games(home)[0].read_text("utf-8")


def test_two_windows_that_edit_one_saved_game_keep_both_versions(home):
    first = GameDocument(Game(CHESS.start()))
    play(first, "e4")
    first.storage.flush()
    second = opened(first.storage.path)
    play(first, "e5")
    play(second, "d4")
    assert [movetext(saved(one)) for one in (first, second)] == ["1. e4 e5 *", "1. e4 ( 1. d4 ) *"]
    assert len(my_games(home)) == 2


@pytest.mark.parametrize("is_opened", [True, False])
def test_the_tags_of_a_position_without_moves_are_kept(tmp_path, is_opened):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    (file := tmp_path / "study.pgn").write_text(f'[FEN "{fen}"]\n\n*\n', "utf-8")
    document = opened(file) if is_opened else GameDocument(Game(CHESS.read_position(fen)))
    document.set_tags(document.game.tags | {"White": "Composer"})
    game = saved(document)
    assert (game.tags["White"], game.root.position.fen()) == ("Composer", fen)


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_a_game_of_more_than_four_megabytes_opens_again(game):
    document = GameDocument(Game(rules_for(game).start()))
    for _ in range(6):
        document.add_line([document.cursor.position.gestures()[0].move])
        document.type_comment("A long comment. " * 50_000)
    again = saved(document)
    assert document.storage.path.stat().st_size > 4 * 2**20
    assert [len(node.notes.text.split()) for node in again.main_line] == [0] + [150_000] * 6


@only_on(os.name == "posix", "it reads permission bits")
def test_a_killed_save_leaves_a_private_file_that_is_removed_later(file):
    program = "import os, sys, pathlib; from frontend.config.atomic import replacing\n"
    program += "with replacing(pathlib.Path(sys.argv[1])) as new: new.write(b'half'); new.flush(); os._exit(9)"
    before = file.read_text("utf-8")
    assert subprocess.run([sys.executable, "-c", program, file]).returncode == 9
    (left,) = [path for path in file.parent.iterdir() if path.is_file() and path.read_bytes() == b"half"]
    assert left.stat().st_mode & 0o077 == 0 and file.read_text("utf-8") == before
    remove_leftovers(file.parent)
    assert not left.exists()


def test_a_strangers_file_cannot_name_a_file_to_write(file, tmp_path, home):
    document = opened(file)
    document.type_comment("Mine")
    document.storage.flush()
    gift = my_games(home)[0].rename(tmp_path / "gift.pgn")
    assert opened(gift).storage.origin.path == gift


def test_a_shogi_working_copy_is_a_kif_file_that_knows_its_origin(tmp_path, home):
    file = tmp_path / "棋譜 1.kifu"
    file.write_text("手合割：平手\n1 ７六歩(77)\n", encoding="utf-8")
    document = opened(file)
    document.type_comment("良い")
    document.storage.flush()
    (copy,) = my_games(home)
    assert copy.suffix == ".kifu" and save(opened(copy)) is None
    assert comments_in(file) == ["良い"] and not my_games(home)
