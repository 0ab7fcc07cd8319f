"""A user's folder with something in each store, and all that Poteza reads from one."""

import contextlib
import shutil

from frontend.cli.main import main
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.paths import config_folder, data_folder, to_config
from frontend.config.settings import Settings
from frontend.config.tab_list import TabList, read_tab_list, write_tab_list
from frontend.game.outcome import Side
from frontend.library.listener import Listener
from frontend.training import building
from frontend.training.cards import Card, Grade, Kind
from frontend.training.people import USER, Decks, people
from frontend.training.puzzles import Puzzle, Puzzles, note_result, puzzle_rating
from frontend.training.repertoires import add_repertoire, repertoires
from tests.helpers import position_after

REPERTOIRE = '[Event "White"]\n\n1. e4 e5 (1... c5 2. Nf3 d6 3. d4) 2. Nf3 {Main line} Nc6 3. Bb5 *\n'
PUPIL = "Novak, Ana"


def puzzles(numbers):
    fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    return [Puzzle(f"p{one}", "chess", fen, "", "a1a8", "", 1000 + one, "mate mateIn1") for one in numbers]


def add_mistake(deck, moves, game, players=("Ana", "Bor")):
    position = position_after(moves)
    details = {"played": "a2a3", "refutation": [], "game": game, "ply": 3, "players": list(players), "lead_in": []}
    with deck.changing():
        deck.rows("INSERT INTO mined_games VALUES (?, 20200501, 'C20 Open', 80.5, '1. e4 *', NULL)", game)
        deck.rows("INSERT INTO losses VALUES (?, 12.5, 'opening', 'fork', NULL, 0, NULL)", game)
        deck.put([(card := Card.of(Kind.MISTAKE, position, ["g1f3"], details), 1)])
    return card.key


def use_stores(step):
    """Changes every store. The decks and the puzzles are returned open, as in a Poteza that is running."""
    home, settings = data_folder(), Settings()
    repertoire, book = home / "repertoires/white.pgn", config_folder() / "books/own.bin"
    for path, text in ((repertoire, REPERTOIRE), (book, "book"), (home / f"games/{step}.pgn", "1. e4 *\n")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    settings.update({keys.RECENT: [str(repertoire)], keys.BOOK: str(book), keys.LINES: 4 + step})
    spec = EngineSpec(f"Own {step}", (str(book.with_name("engine")),), ("uci",), {"BookFile": str(book), "Hash": "32"})
    EngineList().save(spec, spec.name)
    write_tab_list(home / "windows/1/tabs.json", TabList([{"file": f"{step}.pgn", "ply": 1}], [], 0, step + 1))
    decks, store = Decks(lambda: 20), Puzzles()
    if not step:
        add_repertoire(decks.own, repertoire, Side.FIRST)
        building.refresh(decks.own, None, Listener())
    for deck in (decks.own, decks.of(PUPIL)):
        deck.answer(add_mistake(deck, ("e4 e5", "d4 d5", "c4 c5")[step], f"game {step} {deck.person}"), Grade.AGAIN)
    for card in list(decks.own.cards())[step::2]:
        decks.own.answer(card.key, Grade.GOOD)
    decks.own.suspend(card.key)
    store.add(new := puzzles(range(60 * step, 60 * step + 60)))
    note_result(decks.own, new[0], Grade.AGAIN)
    return decks, store


def fill():
    for step in range(2):
        for store in use_stores(step):
            store.close()


def training_state():
    with contextlib.closing(Decks(lambda: 20)) as decks, contextlib.closing(Puzzles()) as store:
        state = [sorted(store.imported()), store.themes(), puzzle_rating(decks.own)]
        state.append([(to_config(one.path), one.side) for one in repertoires(decks.own)])
        for deck in map(decks.of, (USER, *people())):
            state += [deck.person, sorted(deck.cards(), key=lambda card: card.key), deck.counts()]
            state += [deck.rows(f"SELECT * FROM {name}") for name in ("answers", "positions", "mined_games", "losses")]
    return state


def other_state():
    """Paths are given as they are stored, so the state is the same in a copy of the folder."""
    settings = Settings()
    values = [one.write(settings[one]) if one.write else settings[one] for one in keys.ALL]
    engines = [
        (one.name, [*map(to_config, (*one.command, *one.options.values()))], one.protocols, list(one.options))
        for one in EngineList().all()
        if one.name.lower().startswith("own")
    ]
    return values, engines, read_tab_list(data_folder() / "windows/1/tabs.json")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copy_home(source, target, monkeypatch):
    """Makes a plain copy of a user's folder, which Poteza then uses."""
    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in (target, *filter(type(target).is_dir, target.rglob("*"))):
        folder.chmod(0o755)
    monkeypatch.setenv("POTEZA_HOME", str(target))
    return target


def run(capsys, *arguments, status=0):
    """Runs a command in this process, and returns what it has printed."""
    ended, said = main(list(map(str, arguments))), capsys.readouterr()
    assert ended == status, said.err
    return said
