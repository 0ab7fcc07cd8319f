"""The symbols that the user can give a move, with their names."""

from PyQt6.QtWidgets import QMenu

from frontend.config.i18n import tr
from frontend.game.glyphs import DIAGRAM, POSITION_GLYPHS, for_mover, sign_of, with_glyph
from frontend.game.notes import DIAGRAM_MARK
from frontend.game.tree import Node
from frontend.message import mark
from frontend.required import required
from frontend.ui.tab_model import TabModel

ON_THE_MOVE = {
    3: mark("Brilliant move"),
    1: mark("Good move"),
    5: mark("Interesting move"),
    6: mark("Dubious move"),
    2: mark("Mistake"),
    4: mark("Blunder"),
}
ON_THE_POSITION = {
    18: mark("{side} is winning"),
    16: mark("{side} is better"),
    14: mark("{side} is slightly better"),
    10: mark("Equal position"),
    13: mark("Unclear position"),
    15: mark("{side} is slightly better"),
    17: mark("{side} is better"),
    19: mark("{side} is winning"),
}
OTHERS = {
    146: mark("Novelty"),
    7: mark("Only move"),
    36: mark("With the initiative"),
    40: mark("With an attack"),
    132: mark("With counterplay"),
    44: mark("With compensation"),
    32: mark("Lead in development"),
    26: mark("Space advantage"),
    22: mark("Zugzwang"),
    138: mark("Time trouble"),
    140: mark("With the idea"),
    142: mark("Better is"),
}
_NAMES = ON_THE_MOVE | ON_THE_POSITION | OTHERS


def name_of(glyph: int, node: Node) -> str:
    side = node.position.rules.side_names[glyph % 2 if glyph in POSITION_GLYPHS else 0]
    return tr(_NAMES[glyph], side=tr(side))


def menu_text(glyph: int, node: Node) -> str:
    return f"{name_of(glyph, node)}\t{sign_of(glyph)}"


def has_symbol(node: Node, glyph: int) -> bool:
    return for_mover(glyph, node.position.side.other) in node.notes.glyphs


def toggle_symbol(model: TabModel, glyph: int) -> None:
    node = model.cursor
    glyphs, own = node.notes.glyphs, for_mover(glyph, node.position.side.other)
    glyphs = tuple(one for one in glyphs if one != own) if own in glyphs else with_glyph(glyphs, own)
    model.document.annotate(node.notes._replace(glyphs=glyphs))


def toggle_diagram(model: TabModel) -> None:
    """The start of a game has no move to bear a symbol, so there the mark goes into the comment."""
    notes = model.cursor.notes
    if notes.has_diagram:
        notes = notes._replace(glyphs=tuple(one for one in notes.glyphs if one != DIAGRAM))
        notes = notes.with_text(notes.text.replace(DIAGRAM_MARK, "")) if notes.has_diagram else notes
    elif model.cursor.parent:
        notes = notes._replace(glyphs=(*notes.glyphs, DIAGRAM))
    else:
        notes = notes.with_text(f"{notes.text} {DIAGRAM_MARK}")
    model.document.annotate(notes)


def fill_symbol_menu(menu: QMenu, model: TabModel, *groups: dict[int, str]) -> None:
    menu.clear()
    for group in groups:
        for glyph in group:
            action = required(menu.addAction(menu_text(glyph, model.cursor)))
            action.setCheckable(True)
            action.setChecked(has_symbol(model.cursor, glyph))
            action.setEnabled(model.cursor.parent is not None and model.driver.permissions.edit)
            action.triggered.connect(lambda _, glyph=glyph: toggle_symbol(model, glyph))
        menu.addSeparator()
