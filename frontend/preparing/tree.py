"""A report as a game, whose variations are the player's lines and whose comments are the figures."""

from frontend.config.i18n import tr
from frontend.game.tree import Game, Node
from frontend.preparing.outline import Outline
from frontend.preparing.report import Line, Moves
from frontend.preparing.wording import Wording, figures_text, legend, name_of

ANNOTATOR = "Poteza"
_NO_COMMANDS = str.maketrans("[]\u00a0", "() ")


def tree_of(wording: Wording, filter_text: str = "") -> Game:
    """The commonest move is the main line everywhere. The game has no players, so no library takes it for theirs."""
    game = Game(wording.positions[()], {"Event": wording.title, "Annotator": ANNOTATOR})
    outline, figures = Outline(wording.report), dict[Moves, Line]()

    def say(node: Node, *texts: str) -> None:
        text = " ".join(filter(None, (node.notes.text, *texts))).translate(_NO_COMMANDS)
        game.annotate(node, node.notes.with_text(text))

    def add(moves: Moves) -> Node:
        node = game.root
        for move in moves:
            node = game.add(node, move)
        return node

    only = filter_text and tr("Only these games count: {filter}", filter=filter_text) + "."
    say(game.root, f"{wording.title}: {wording.scope}.", only, *wording.notes, legend())
    waiting = [(game.root, line) for line in outline.continuations.get((), ())]
    for parent, line in waiting:
        node, before = game.add(parent, line.moves[-1]), figures.get(line.moves[:-1])
        figures[line.moves] = line
        name = f"{name_of(line)}." if line.opening and not (before and before.opening == line.opening) else ""
        is_same = before and before.figures == line.figures
        transposition = tr("Transposes to another line.") if line.is_transposition else ""
        say(node, name, "" if is_same else f"{figures_text(line.figures)}.", transposition)
        waiting += [(node, one) for one in outline.continuations.get(line.moves, ())]
    for section in wording.sections():
        say(game.root, "" if section.entries else section.note)
        for entry in section.entries:
            node = add(entry.line.moves)
            is_new = entry.line.moves and not node.notes.comments and entry.line.moves not in figures
            say(node, f"{figures_text(entry.line.figures)}." if is_new else "", entry.explanation)
            if entry.glyph:
                game.annotate(node, node.notes._replace(glyphs=(entry.glyph,)))
    return game
