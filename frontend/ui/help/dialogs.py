"""The Help menu's two pages."""

from importlib import metadata

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.config.paths import config_folder, games_folder
from frontend.ui.controls import add_row, label, plain_label
from frontend.ui.dialog import Dialog, form


def controls_dialog(parent: QWidget) -> Dialog:
    dialog, rows = Dialog(parent, tr("Mouse and keyboard")), form()
    add_row(
        rows, "Move", label("Drag a piece, click it and then its target, or type the move and press Enter.", wrap=True)
    )
    add_row(rows, "Castle", label("Move the king two squares, or onto its rook.", wrap=True))
    add_row(rows, "Drop", label("In shogi, drag or click a piece in the hand, or type P*5e.", wrap=True))
    add_row(rows, "Premove", label("Move while the engine thinks. A click elsewhere cancels it.", wrap=True))
    add_row(
        rows,
        "Keyboard cursor",
        label("Ctrl+B shows it. Arrows move it, Enter picks up and puts down, Esc leaves.", wrap=True),
    )
    add_row(
        rows,
        "Step through",
        label("Left and Right, or the wheel; Home and End; Up and Down for variations.", wrap=True),
    )
    add_row(
        rows,
        "Annotate",
        label("Type d6! or += for a symbol. Ctrl+K goes to the comment, and Esc leaves it.", wrap=True),
    )
    add_row(
        rows, "Tabs", label("Ctrl+Tab goes to the next, Ctrl+W closes one, and Ctrl+Shift+T reopens it.", wrap=True)
    )
    add_row(
        rows,
        "Draw arrows",
        label("Drag or click with the right button. Shift, Alt and Ctrl change the colour.", wrap=True),
    )
    add_row(
        rows,
        "Analyse",
        label("Space starts and stops it. Point at a move in a line to see it; click to add it.", wrap=True),
    )
    dialog.fill(rows)
    dialog.setMinimumWidth(620)
    return dialog


def about_dialog(parent: QWidget) -> Dialog:
    dialog, rows = Dialog(parent, tr("About Poteza")), form()
    add_row(rows, "Settings", plain_label(str(config_folder())))
    add_row(rows, "Saved games", plain_label(str(games_folder())))
    dialog.fill(
        plain_label(f"Poteza {metadata.version('poteza')}", role="strong"),
        label("Play and study chess and shogi with engines."),
        label("Free software under the GNU GPL, version 3. The classic pieces are by Colin Burnett.", wrap=True),
        label("The characters on the shogi pieces are from the Noto fonts.", wrap=True),
        rows,
    )
    return dialog
