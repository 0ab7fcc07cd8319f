"""Uses the installed Poteza as a new user does, and uninstalls it. Usage: walk_through.py INSTALLER SCREENSHOTS."""

import contextlib
import getpass
import io
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import chess.pgn
import psutil

INSTALLER, SCREENSHOTS = map(Path, sys.argv[1:])
DRIVE = Path(os.environ["WINEPREFIX"], "drive_c")
APP_DATA = DRIVE / "users" / getpass.getuser() / "AppData"
PROGRAM, CACHE, USER_FILES = APP_DATA / "Local/Programs/Poteza", APP_DATA / "Local/Poteza", APP_DATA / "Roaming/Poteza"
SHORTCUT = APP_DATA / "Roaming/Microsoft/Windows/Start Menu/Programs/Poteza.lnk"
IMPORTED_GAMES = 5000  # This is enough for the library to compile its reader.


def on_drive(path: Path) -> str:
    return "C:\\" + "\\".join(path.relative_to(DRIVE).parts)


def wine(*command: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["wine64", *map(str, command)], capture_output=True, encoding="utf-8", errors="replace")


def start(*command: str) -> None:
    subprocess.run(["wine64", "start", *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def poteza(*arguments: str) -> str:
    done = wine(PROGRAM / "bin/poteza.exe", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def registry(key: str) -> str:
    done = wine("reg", "query", key, "/s")
    return done.stdout if done.returncode == 0 else ""


def wait_for(what: str, condition: Callable[[], object], seconds: float = 300) -> None:
    began = time.perf_counter()
    while not condition():
        if time.perf_counter() - began > seconds:
            screenshot("failed")
            sys.exit(f"Waited in vain for {what}.")
        time.sleep(0.5)
    print(f"{time.perf_counter() - began:5.1f} s  {what}", flush=True)


def xdotool(*arguments: str, pause: float = 1) -> None:
    """Nothing outside Wine's desktop can tell when one of its dialogs has opened, so each step gets some time."""
    subprocess.run(["xdotool", *arguments], check=True)
    time.sleep(pause)


def enter(text: str, pause: float = 1) -> None:
    xdotool("type", text)
    xdotool("key", "Return", pause=pause)


def run_command(name: str, pause: float = 3) -> None:
    """Runs a command of the window through the palette, so that its place in the menus does not matter."""
    xdotool("key", "ctrl+shift+k", pause=3)
    enter(name, pause)


def screenshot(name: str) -> None:
    time.sleep(2)
    subprocess.run(["import", "-window", "root", SCREENSHOTS / f"{name}.png"], check=True)


def running(words: str) -> list[psutil.Process]:
    """The processes of this prefix that have these words in their command."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if words in " ".join(process.cmdline()) and process.environ()["WINEPREFIX"] == str(DRIVE.parent):
                found.append(process)
    return found


def tabs(field: str) -> list[str]:
    """This field of each tab that the window has stored."""
    file = USER_FILES / "windows/1/tabs.json"
    return [tab.get(field, "") for tab in json.loads(file.read_text("utf-8"))["tabs"]] if file.exists() else []


def played() -> chess.Board:
    text = "".join(file.read_text("utf-8") for file in USER_FILES.glob("games/*Pogon*.pgn"))
    return (chess.pgn.read_game(io.StringIO(text)) or chess.pgn.Game()).end().board()


def play(move: str, plies: int) -> None:
    enter(move)
    wait_for(f"Pogon's answer to {move}", lambda: played().ply() == plies)


def play_pogon_from_a_first_start() -> None:
    assert not CACHE.exists() and not USER_FILES.exists()
    start(on_drive(SHORTCUT))
    wait_for("the window", (USER_FILES / "windows/1/lock").exists)
    xdotool("mousemove", "900", "400", pause=5)  # Without a window manager, the keys go to where the pointer is.
    screenshot("1-first-start")
    xdotool("key", "ctrl+n", pause=3)
    screenshot("2-new-game")
    xdotool("key", "Return", pause=3)
    play("e4", 2)
    [pogon] = set(running("-m frontend.pogon")) - set(running("prepare"))

    def has_numba() -> bool:
        return any("_dispatcher" in part.path for part in pogon.memory_maps())

    assert not has_numba()
    screenshot("3-plain-search")
    wait_for("the compilation", lambda: list(CACHE.glob("pogon-chess/*/manifest")), 900)
    wait_for("Pogon to load it", has_numba)
    play("Nf3", 4)
    play("Be2", 6)
    screenshot("4-compiled-search")
    assert not running("conhost.exe")


def random_game(rng: random.Random, number: int) -> str:
    board = chess.Board()
    board.push_san(rng.choice(["e4", "e4", "d4", "c4"]))
    while board.ply() < 20 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    game = chess.pgn.Game.from_board(board)
    game.headers.update(Event="Random moves", Round=str(number), Result=rng.choice(["1-0", "0-1", "1/2-1/2"]))
    game.end().comments = ["And so on. " * 50]  # The library judges the number of games by the size of the file.
    return f"{game}\n\n"


def import_and_explore() -> None:
    rng, file = random.Random(1), DRIVE / "random.pgn"
    file.write_text("".join(random_game(rng, number) for number in range(IMPORTED_GAMES)), "utf-8")
    run_command("import games", pause=8)
    enter(on_drive(file), pause=4)
    xdotool("key", "Return")
    wait_for("the import", lambda: int(poteza("library", "search", "--count")) == IMPORTED_GAMES + 1)
    screenshot("5-library")
    wait_for("the reader's compilation", lambda: list(CACHE.glob("library-reader/*/manifest")), 600)
    run_command("go to the study board")
    xdotool("key", "ctrl+shift+x", pause=3)
    wait_for("the explorer", lambda: "explorer" in tabs("panel"))
    screenshot("6-explorer")
    found = json.loads(poteza("library", "explore", "--in", "random", "--json"))
    assert found["games"] == IMPORTED_GAMES and {one["move"] for one in found["moves"]} == {"e2e4", "d2d4", "c2c4"}


def open_a_file_by_its_kind() -> None:
    (file := DRIVE / "Črni konj.pgn").write_text('[White "Beli"]\n[Black "Črni"]\n\n1. e4 Nf6 *\n', "utf-8")
    for key in (".pgn", "Poteza.Games"):  # Wine looks for a kind of file only among the machine's, not the user's.
        wine("reg", "copy", rf"HKCU\Software\Classes\{key}", rf"HKLM\Software\Classes\{key}", "/s", "/f")
    start(on_drive(file))
    wait_for("the file's tab in the running window", lambda: any("Črni" in title for title in tabs("title")))
    screenshot("7-opened-file")


def scan_a_picture_and_a_book() -> None:
    """The picture is the screenshot of the first start, and the book is a handout that Poteza makes."""

    def placements(path: Path) -> list[str]:
        return [found["fen"].split()[0] for found in json.loads(poteza("scan", "--json", on_drive(path)))]

    shutil.copyfile(SCREENSHOTS / "1-first-start.png", picture := DRIVE / "Šahovnica.png")
    assert chess.Board().board_fen() in (found := placements(picture)), found
    ending, games, book = "8/5pk1/6p1/3R3p/7P/r5P1/5PK1/8", DRIVE / "ending.pgn", DRIVE / "Končnica.pdf"
    games.write_text(f'[SetUp "1"]\n[FEN "{ending} w - - 0 1"]\n\n1. Rd7 *\n', "utf-8")
    poteza("export", on_drive(games), "--out", on_drive(book))
    assert ending in (found := placements(book)), found


def close_the_window() -> None:
    xdotool("key", "ctrl+q")
    wait_for("every process to end", lambda: not running("\\Programs\\Poteza\\"))


def upgrade() -> None:
    """Nothing is replaced or removed while Poteza runs, or in a folder that is not Poteza's."""
    (outdated := PROGRAM / "runtime/outdated.py").touch()
    assert wine(INSTALLER, "/S").returncode != 0 and outdated.exists()
    assert wine(PROGRAM / "uninstall.exe", "/S", f"_?={on_drive(PROGRAM)}").returncode != 0 and outdated.exists()
    close_the_window()
    (foreign := DRIVE / "Foreign/runtime").mkdir(parents=True)
    assert wine(INSTALLER, "/S", r"/D=C:\Foreign").returncode != 0 and list(foreign.parent.iterdir()) == [foreign]
    assert wine(INSTALLER, "/S").returncode == 0 and not outdated.exists()
    assert poteza("--version").startswith("Poteza ") and registry(r"HKCU\Environment").count(r"Poteza\bin") == 1


def uninstall() -> None:
    def user_files() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in USER_FILES.rglob("*") if path.is_file()}

    before = user_files()
    wine(PROGRAM / "uninstall.exe", "/S")
    wait_for("the uninstaller", lambda: not PROGRAM.exists() and not CACHE.exists())
    assert user_files() == before and played().ply() == 6 and not SHORTCUT.exists()
    for key in ("Environment", r"Software\Classes", r"Software\Microsoft\Windows\CurrentVersion\Uninstall"):
        assert "Poteza" not in registry(rf"HKCU\{key}"), key


if __name__ == "__main__":
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    uses = play_pogon_from_a_first_start, import_and_explore, open_a_file_by_its_kind, scan_a_picture_and_a_book
    for step in (*uses, upgrade, uninstall):
        step()
    print("The installer and the installed Poteza work.")
