from itertools import islice

from frontend.document.opening import open_game
from frontend.rules.files import open_source
from frontend.rules.formats import write_game


def opened(path, number=1):
    source = open_source(path)
    return open_game(source, next(islice(source.entries(), number - 1, None))).document


def movetext(game):
    return " ".join(write_game(game).split("\n\n", 1)[1].split())


def play(document, moves):
    for move in moves.split():
        document.add_line([document.cursor.position.read_move(move)])


def saved(document):
    """The game as a new start would read it from My games."""
    document.storage.flush()
    return opened(document.storage.path).game


def my_games(home):
    return sorted(path for path in (home / "games").glob("*") if path.is_file())


def numbered_games(count):
    return "".join(f'[Event "Game {number}"]\n\n1. e4 e5 *\n\n' for number in range(1, count + 1))
