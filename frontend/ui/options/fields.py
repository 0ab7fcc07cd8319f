"""The controls of the Options page. Each saves its setting at once, and follows it when it changes elsewhere."""

import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QColor, QFontDatabase, QIcon
from PyQt6.QtWidgets import QColorDialog, QFileDialog, QLayout, QLineEdit, QWidget

from frontend.add_ons.catalogue import catalogue
from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.settings import Setting
from frontend.config.themes import load_theme, piece_sets, theme_files
from frontend.drawing.look import Look, Surface, load_art
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.ui.context import AppContext
from frontend.ui.controls import button, check_box, column, combo_box, number_box, row, select
from frontend.ui.dialog import ask, ask_file
from frontend.ui.options import thumbnails
from frontend.ui.options.catalogue import Field, Option
from frontend.ui.options.tiles import Tiles
from frontend.ui.shell.commands import CommandSet
from frontend.ui.widgets.add_on_offer import AddOnOffer
from frontend.ui.widgets.choices import link_button

_SHIPPED_NAMES = (
    mark("Classic"), mark("Forest"), mark("Glacier"), mark("High contrast"), mark("Slate"), mark("Walnut"),
    mark("Geometric"),
)  # fmt: skip
_FIELD_WIDTH = 260


def _holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Fields:
    """Makes the controls for one family of games. `refresh` brings them all up to date."""

    def __init__(
        self, page: QWidget, context: AppContext, commands: CommandSet, rules: Rules, preview: Callable[[Look], object]
    ) -> None:
        self._page = page
        self._context = context
        self._settings = context.settings
        self._commands = commands
        self._rules = rules
        self._preview = preview
        self._followers: list[Callable[[], object]] = []
        self.tiles: dict[Setting[Any], Tiles] = {}
        self.shows_more_sets = False
        """Whether the piece sets that can be installed are listed."""

    @property
    def _look(self) -> Look:
        return self._context.look_of(self._rules)

    def refresh(self) -> None:
        for follow in self._followers:
            follow()

    def make(self, option: Option) -> QWidget:
        makers = {
            Field.THEME: self._themes,
            Field.PIECES: self._pieces,
            Field.SQUARE: self._square,
            Field.FONT: self._font,
            Field.SWITCH: self._switch,
            Field.COMMANDS: self._choices,
            Field.ENGINE: self._engine,
            Field.NUMBER: self._number,
        }
        return makers.get(option.field, self._text)(option)

    def _set(self, setting: Setting[Any], value: object) -> None:
        self._settings[setting] = value

    def _follow(self, widget: QWidget, show: Callable[[Any], object], setting: Setting[Any]) -> None:
        def follow() -> None:
            with QSignalBlocker(widget):
                show(self._settings[setting])

        self._followers.append(follow)

    def _themes(self, option: Option) -> QWidget:
        self.tiles[option.setting] = tiles = Tiles()
        for key in theme_files():
            choose = partial(self._settings.update, {keys.THEME: key, keys.LIGHT_SQUARE: "", keys.DARK_SQUARE: ""})
            theme = load_theme(key)
            tiles.add(key, tr(theme.name), choose, thumbnails.of_theme(theme, Look(self._rules)))
        self._follow(tiles, lambda key: tiles.mark(key.lower()), option.setting)
        return tiles

    def _pieces(self, option: Option) -> QWidget:
        family, setting = self._rules.family, keys.OF_FAMILY[self._rules.family].pieces
        self.tiles[option.setting] = tiles = Tiles()
        folders = piece_sets(family)
        titles = {**self._rules.piece_sets, **{name: name.capitalize() for name in folders}}
        add_ons = [one for one in catalogue().values() if one.kind == "pieces" and one.family == family]
        titles |= {one.name: one.title for one in add_ons if one.name in folders}
        for name, title in titles.items():
            picture = thumbnails.of_pieces(self._look, name, folders.get(name))
            tiles.add(name, tr(title), partial(self._set, setting, name), picture)
        of_theme = button("As the board's theme", partial(self._set, setting, ""))

        def show(chosen: str) -> None:
            theme = self._settings[keys.THEME].lower()
            usual = load_theme(theme).pieces[family] if theme in theme_files() else ""
            chosen = "" if chosen in (one.name for one in add_ons) and chosen not in folders else chosen
            tiles.mark((chosen or usual or next(iter(titles))).lower())
            of_theme.setEnabled(bool(chosen))
            for name, tile in tiles.tiles.items():
                tile.setIcon(QIcon(thumbnails.of_pieces(self._look, name, folders.get(name))))

        self._follow(tiles, show, setting)
        own = button("Folder…", lambda: self._choose_folder(tr("Choose a folder of pieces"), setting))
        offers = [AddOnOffer(self._context.add_ons, one.name) for one in add_ons if one.name not in folders]
        listed = _holding(column(*offers, spacing=4))

        def toggle() -> None:
            self.shows_more_sets = listed.isHidden()
            listed.setVisible(self.shows_more_sets)

        more = [row(link_button(mark("More sets…"), toggle), None)] if offers else []
        chooser = _holding(column(tiles, *more, listed, row(of_theme, own, None)))
        listed.setVisible(self.shows_more_sets and bool(offers))
        return chooser

    def _surface(self, setting: Setting[str]) -> Surface:
        return self._look.light if setting is keys.LIGHT_SQUARE else self._look.dark

    def _square(self, option: Option) -> QWidget:
        setting = option.setting
        swatch = button("Colour…", lambda: self._choose_colour(setting))
        self._followers.append(
            lambda: swatch.setIcon(QIcon(thumbnails.of_squares(self._surface(setting), self._surface(setting), 1, 1)))
        )
        return _holding(row(swatch, button("Image…", lambda: self._choose_image(setting)), None))

    def _choose_colour(self, setting: Setting[str]) -> None:
        picker = QColorDialog(self._surface(setting).colour, self._page)

        def preview(colour: QColor) -> None:
            look = copy.copy(self._look)
            setattr(look, "light" if setting is keys.LIGHT_SQUARE else "dark", Surface(colour))
            self._preview(look)

        picker.setWindowTitle(tr("Choose a colour"))
        picker.currentColorChanged.connect(preview)
        picker.rejected.connect(lambda: self._preview(self._look))
        picker.colorSelected.connect(lambda colour: self._set(setting, colour.name()))
        ask(picker, self._context.notices)

    def _choose_image(self, setting: Setting[str]) -> None:
        def use(path: Path) -> None:
            load_art(path)
            self._set(setting, str(path))

        kinds = tr("Images") + " (*.png *.jpg *.jpeg *.svg *.webp *.bmp *.gif)"
        ask_file(self._page, self._context.notices, tr("Choose an image"), kinds, use)

    def _choose_folder(self, title: str, setting: Setting[str]) -> None:
        dialog = QFileDialog(self._page, title)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        ask(dialog, self._context.notices, lambda: self._set(setting, dialog.selectedFiles()[0]))

    def _list(self, option: Option, usual: str, names: list[str]) -> QWidget:
        combo = combo_box([(usual, ""), *((name, name) for name in names)])
        combo.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        combo.setMaximumWidth(_FIELD_WIDTH)
        combo.activated.connect(lambda: self._set(option.setting, combo.currentData()))
        self._follow(combo, partial(select, combo), option.setting)
        return combo

    def _font(self, option: Option) -> QWidget:
        return self._list(option, tr("As the system"), QFontDatabase.families())

    def _engine(self, option: Option) -> QWidget:
        names = [spec.name for spec in self._context.engines.installed(option.family)]
        return self._list(option, tr("The strongest"), names)

    def _switch(self, option: Option) -> QWidget:
        box = check_box(option.title)
        box.toggled.connect(partial(self._set, option.setting))
        self._follow(box, box.setChecked, option.setting)
        return box

    def _choices(self, option: Option) -> QWidget:
        self.tiles[option.setting] = tiles = Tiles()
        own = [one for one in self._commands.all.values() if one.place and one.place.submenu == option.title]
        own = [
            one for one in own if one.checked and (option.setting is not keys.NOTATION or self._rules.family in one.id)
        ]
        for command in own:
            tiles.add(command.id, tr(command.text), partial(self._commands.attempt, command.run))
        self._followers.append(lambda: tiles.mark(next((one.id for one in own if one.checked and one.checked()), "")))
        return tiles

    def _number(self, option: Option) -> QWidget:
        is_whole = isinstance(option.setting.default, int)
        box = number_box(*option.limits, self._settings[option.setting], decimals=0 if is_whole else 2)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setKeyboardTracking(False)
        box.setFixedWidth(100)
        box.valueChanged.connect(lambda value: self._set(option.setting, round(value) if is_whole else value))
        self._follow(box, box.setValue, option.setting)
        return box

    def _text(self, option: Option) -> QWidget:
        setting, field = option.setting, QLineEdit()
        field.setClearButtonEnabled(True)
        field.editingFinished.connect(lambda: self._set(setting, field.text().strip()))
        field.textEdited.connect(lambda text: None if text else self._set(setting, ""))
        self._follow(field, lambda text: None if field.hasFocus() else field.setText(text), setting)
        if option.field is Field.TEXT:
            field.setMaximumWidth(_FIELD_WIDTH)
            return field

        def choose() -> None:
            if option.field is Field.FOLDER:
                self._choose_folder(tr(option.title), setting)
            else:
                ask_file(
                    self._page, self._context.notices, tr(option.title), "", lambda path: self._set(setting, str(path))
                )

        field.setAccessibleName(tr(option.title))
        return _holding(row(field, button("Choose…", choose)))
