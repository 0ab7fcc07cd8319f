"""Board and pieces. Every change shows at once, here and on the real board, and is saved at once."""

import copy
from pathlib import Path

from PyQt6.QtCore import QRectF, QSignalBlocker
from PyQt6.QtGui import QColor, QFontDatabase, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QColorDialog, QComboBox, QFileDialog, QHBoxLayout, QPushButton, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr
from frontend.config.settings import Setting
from frontend.config.themes import load_theme, piece_sets, theme_files
from frontend.drawing.look import Look, Surface, load_art
from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.message import PotezaError, mark
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, check_box, column, combo_box, plain_label, row, select
from frontend.ui.dialog import Dialog, form

_PREVIEW_SIDE = 248
_SHIPPED_NAMES = (
    mark("Classic"), mark("Forest"), mark("Glacier"), mark("High contrast"), mark("Slate"), mark("Walnut"),
    mark("Geometric"),
)  # fmt: skip


class AppearanceDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, position: Position) -> None:
        super().__init__(parent, tr("Board and pieces"))
        self._context, self._rules = context, position.rules
        self._pieces = keys.OF_FAMILY[position.rules.family].pieces
        self._settings = settings = context.settings
        self.preview = BoardCanvas(self._look)
        self.preview.setFixedSize(round(_PREVIEW_SIDE * self.preview.aspect), _PREVIEW_SIDE)
        self.preview.set_scene(Scene.of(position))
        self.theme = combo_box(((tr(load_theme(key).name), key) for key in theme_files()), settings[keys.THEME])
        self.theme.activated.connect(self._choose_theme)
        self._sets = {name: name.capitalize() for name in piece_sets(self._rules.family)}
        self._sets = {**self._rules.piece_sets, **self._sets}
        sets = [(tr(title), name) for name, title in self._sets.items()]
        self.pieces = combo_box([(tr("As the theme"), ""), *sets])
        fonts = [(family, family) for family in QFontDatabase.families()]
        self.font_family = combo_box([(tr("As the system"), ""), *fonts], settings[keys.FONT])
        for combo, setting in ((self.pieces, self._pieces), (self.font_family, keys.FONT)):
            self._bind(combo, setting)
        coordinates = check_box("Show coordinates", settings[keys.COORDINATES])
        coordinates.toggled.connect(lambda on: settings.update({keys.COORDINATES: on}))
        self.swatches: dict[Setting[str], QPushButton] = {}
        self.problem = plain_label(role="problem", wrap=True)

        rows = form()
        add_row(rows, "Theme", self.theme)
        add_row(rows, "Light squares", self._square_row(keys.LIGHT_SQUARE))
        add_row(rows, "Dark squares", self._square_row(keys.DARK_SQUARE))
        add_row(rows, "Pieces", row(self.pieces, button("Folder…", self._choose_folder)))
        add_row(rows, "Font", self.font_family)
        rows.addRow("", coordinates)
        self.fill(row(self.preview, column(rows, self.problem, None), spacing=16))
        context.settings_changed.connect(self._refresh)
        self._refresh()

    @property
    def _look(self) -> Look:
        return self._context.look_of(self._rules)

    def _bind(self, combo: QComboBox, setting: Setting[str]) -> None:
        combo.activated.connect(lambda: self._settings.update({setting: combo.currentData()}))

    def _square_row(self, setting: Setting[str]) -> QHBoxLayout:
        self.swatches[setting] = button("Colour…", lambda: self._choose_colour(setting))
        return row(self.swatches[setting], button("Image…", lambda: self._choose_image(setting)))

    def _surface(self, setting: Setting[str]) -> Surface:
        return self._look.light if setting is keys.LIGHT_SQUARE else self._look.dark

    def _refresh(self) -> None:
        self.preview.set_look(self._look)
        self.problem.setText("\n".join(map(say, self._look.problems[:2])))
        for setting, swatch in self.swatches.items():
            pixmap = QPixmap(48, 48)
            painter = QPainter(pixmap)
            self._surface(setting).paint(painter, QRectF(pixmap.rect()))
            painter.end()
            swatch.setIcon(QIcon(pixmap))
        chosen = self._settings[self._pieces]
        with QSignalBlocker(self.pieces):
            if self.pieces.findData(chosen) < 0 and chosen.lower() not in self._sets:
                self.pieces.addItem(Path(chosen).name, chosen)
            select(self.pieces, chosen)

    def _choose_theme(self) -> None:
        self._settings.update({keys.THEME: self.theme.currentData(), keys.LIGHT_SQUARE: "", keys.DARK_SQUARE: ""})

    def _choose_colour(self, setting: Setting[str]) -> None:
        before, picker = self._settings[setting], QColorDialog(self._surface(setting).colour, self)

        def preview(colour: QColor) -> None:
            name = "light" if setting is keys.LIGHT_SQUARE else "dark"
            look = copy.copy(self._look)
            setattr(look, name, Surface(colour))
            self.preview.set_look(look)

        def finish(accepted: int) -> None:
            self._settings[setting] = picker.currentColor().name() if accepted else before
            self._refresh()

        picker.setWindowTitle(tr("Choose a colour"))
        picker.currentColorChanged.connect(preview)
        picker.finished.connect(finish)
        picker.open()

    def _choose_image(self, setting: Setting[str]) -> None:
        kinds = tr("Images") + " (*.png *.jpg *.jpeg *.svg *.webp *.bmp *.gif)"
        if path := QFileDialog.getOpenFileName(self, tr("Choose an image"), filter=kinds)[0]:
            try:
                load_art(Path(path))
                self._settings[setting] = path
            except PotezaError as error:
                self.problem.setText(say(error.message))

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a folder of pieces")):
            self._settings[self._pieces] = folder
