"""Settings, the engine list and themes, as people write them."""

import sys

import pytest
import yaml
from PyQt6.QtGui import QImage

from frontend.config import paths
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.config.themes import theme_files
from frontend.config.yaml_file import YamlFile
from frontend.drawing.look import load_look
from tests.helpers import CHESS, only_on

CLEAN = 'version: 1\nlanguage: sl\nboard:\n  theme: forest\n  light_square: "#aabbcc"\n'


def settings_from(home, text):
    (home / "settings.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return Settings()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace('"', ""),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(": ", ":"),
        CLEAN.replace('"#', "“#").replace('"', "”"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig") + b"\x1a",
    ],
)
def test_untidy_settings_read_like_clean_ones(home, text):
    settings = settings_from(home, text)
    assert [settings[key] for key in (keys.LANGUAGE, keys.THEME, keys.LIGHT_SQUARE)] == ["sl", "forest", "#aabbcc"]
    assert not settings.file.problems


@pytest.mark.parametrize("bad", ["sound: loud", "sound: [on", 'sound: "on', "sound on", "suond: false", "window: 3"])
def test_a_mistake_is_located_the_rest_applies_and_a_copy_is_kept(home, bad):
    text = f"language: sl\n{bad}\nboard:\n  theme: forest\nmine: {{x: 1}}\n"
    settings = settings_from(home, text)
    [problem] = map(str, settings.file.problems)
    assert "settings.yaml, line 2" in problem and bad[:5] in problem
    assert (settings[keys.LANGUAGE], settings[keys.THEME]) == ("sl", "forest")
    settings[keys.PIECES] = "geometric"
    assert (home / "settings.yaml.bak").read_text("utf-8") == text
    saved = yaml.safe_load((home / "settings.yaml").read_text("utf-8"))
    assert saved["mine"] == {"x": 1} and saved["board"] == {"theme": "forest", "pieces": "geometric"}


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 50_000,
        "a: &a [*a]",
        "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        "a: " + "x" * 300_000,
        "- a list",
        "a: !!python/object/apply:os.getcwd []",
    ],
    ids=range(6),
)
def test_monstrous_files_are_refused(home, text):
    settings = settings_from(home, text)
    assert "settings.yaml" in str(settings.file.problems[0]) and settings[keys.SOUND]


def test_a_setting_that_cannot_be_saved_still_applies(home):
    (home / "settings.yaml").mkdir()
    settings, problems = Settings(), []
    settings.on_problem.append(problems.append)
    settings[keys.SOUND] = False
    assert not settings[keys.SOUND] and "settings.yaml" in str(problems[0])


def test_own_engines_add_and_replace(home):
    (home / "engines.yaml").write_text(
        "engines:\n- name: stockfish\n  command: [ssh, box, sf]\n  options: {Hash: 256, Ponder: no}\n  note: mine\n"
        "- name: Half\n- name: Two\n  command: two\n  protocols: [smtp]\n"
    )
    engines = EngineList()
    assert engines.find("STOCKFISH").options == {"Hash": "256", "Ponder": "no"}
    assert engines.find("two").protocols == () and engines.named("Pogon")
    assert ["line 6" in str(engines.problems[0]), "line 9" in str(engines.problems[1])] == [True, True]
    engines.save(engines.find("stockfish").with_options({"hash": "1"}), "stockfish")
    assert "note: mine" in (home / "engines.yaml").read_text("utf-8") and (home / "engines.yaml.bak").exists()


def test_every_shipped_theme_loads(qapp, home):
    assert len(theme_files()) >= 5
    looks = [load_look(settings_from(home, f"board: {{theme: {name}}}"), CHESS) for name in theme_files()]
    assert not any(look.problems for look in looks)
    assert len({look.dark.colour.name() for look in looks}) == len(looks)


def picture(path, size=8, colour=0xFF2040C0):
    path.parent.mkdir(parents=True, exist_ok=True)
    image = QImage(size, 8, QImage.Format.Format_RGB32)
    image.fill(colour)
    image.save(str(path), "PNG")


def test_own_pieces_and_pictures(qapp, home):
    picture(home / "set/WP.PNG")
    picture(home / "set/bK.png", size=5000)
    picture(home / "tile.png")
    look = load_look(
        settings_from(home, "board:\n  pieces: set\n  dark_square: tile.png\n  light_square: pinkish"), CHESS
    )
    assert list(look.art) == ["wp"] and look.dark.colour.name() == "#2040c0"
    problems = "\n".join(map(str, look.problems))
    assert "wk, wq, wr, wb, wn, bq" in problems and "4096" in problems and "line 4: board.light_square" in problems


@pytest.mark.parametrize(
    ("body", "feature"),
    [
        ('<svg x="1" viewBox="0 0 1 1"><rect width="1" height="1"/></svg>', "<svg><svg>"),
        ('<clipPath id="c"><circle r="4"/></clipPath><rect width="9" height="9" clip-path="url(#c)"/>', "<clipPath>"),
        ('<clipPath id="c"><circle r="4"/></clipPath><!-- <svg> --><rect width="9" height="9"/>', None),
    ],
)
def test_a_piece_that_qt_would_draw_wrongly_is_named_and_replaced(qapp, home, body, feature):
    (home / "set").mkdir()
    (home / "set/wk.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{body}</svg>', "utf-8")
    look = load_look(settings_from(home, "board: {pieces: set}"), CHESS)
    problems = [str(problem) for problem in look.problems if "wk.svg" in str(problem)]
    assert ("wk" in look.art, len(problems)) == ((False, 1) if feature else (True, 0))
    assert all(feature in problem for problem in problems)


def test_restyling_shows_at_once_and_survives_a_restart(open_window, home):
    (home / "themes").mkdir()
    (home / "themes/mine.yaml").write_text("name: Mine\nlight_square: #ffeeaa\n")
    app = open_window()
    app.command("Board and pieces…")
    app.press("Mine")
    app.press("Geometric")
    app.command("Close the tab")
    for one in (app, open_window()):
        assert one.board.grab().toImage().pixelColor(one.point("e4")).name() == "#ffeeaa"
        assert one.context.settings[keys.PIECES] == "geometric"


def test_a_value_is_read_as_what_its_key_expects(home):
    (home / "engines.yaml").write_text(
        "engines:\n- {name: 2.10, command: [x, 010, no], options: {Book: Off, On: 1:30, Skill: 010, Empty: }}\n"
    )
    engines = EngineList()
    spec = engines.named("2.10")
    assert spec.command == ("x", "010", "no") and not engines.problems
    assert spec.options == {"Book": "Off", "On": "1:30", "Skill": "010", "Empty": ""}
    engines.save(spec.with_options({"Style": "On"}), "2.10")
    assert EngineList().named("2.10").options == spec.options | {"Style": "On"}
    settings = settings_from(home, "sound: Off\nwindow: {width: 0700}\nboard: {dark_square: 001100}\nmine: 1.50\n")
    assert [settings[key] for key in (keys.SOUND, keys.WIDTH, keys.DARK_SQUARE)] == [False, 700, "001100"]
    settings[keys.FONT] = "010"
    assert "sound: Off\n" in (text := settings.path.read_text("utf-8")) and "mine: 1.50\n" in text
    assert Settings()[keys.FONT] == "010"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1250", "utf-16", "utf-16-le", "utf-16-be"])
def test_settings_in_any_encoding(home, encoding):
    settings = settings_from(home, f"{CLEAN}new_game:\n  player_name: Lenič\n".encode(encoding))
    assert settings[keys.NEW_PLAYER.name] == "Lenič" and not settings.file.problems


@only_on(sys.platform == "linux", "these are Linux's folders")
def test_the_users_folders(monkeypatch, tmp_path):
    for name in ("POTEZA_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    folders = [paths.config_folder(), paths.games_folder(), paths.cache_folder()]
    assert folders == [tmp_path / one for one in (".config/poteza", ".local/share/poteza/games", ".cache/poteza")]
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert paths.games_folder() == tmp_path / "data/poteza/games"


def test_a_file_name_that_is_not_unicode_is_read_back(tmp_path):
    YamlFile(path := tmp_path / "a.yaml").update(lambda data: data.update(recent=["\udce8.pgn", "010"]))
    file = YamlFile(path)
    assert (file.data["recent"], file.problems) == (["\udce8.pgn", "010"], [])
