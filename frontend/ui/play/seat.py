"""Choosing who plays one side: a human with a name, or an engine with a strength."""

from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QSignalBlocker, pyqtSignal
from PyQt6.QtGui import QStandardItemModel
from PyQt6.QtWidgets import QLineEdit, QWidget

from frontend.config.engine_list import HUMAN, EngineSpec
from frontend.config.i18n import tr
from frontend.config.settings import SeatSettings, Setting, Settings
from frontend.config.strength import RATING_STEP, limits_strength
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.play.setup import Seat
from frontend.protocols.messages import Option
from frontend.required import required
from frontend.text.strength import rating_text
from frontend.ui.context import AppContext
from frontend.ui.controls import column, combo_box, row, select
from frontend.ui.play.choices import Choices, playable_strength, seat_from, usable_player
from frontend.ui.play.pogon_picker import PaceRow, matching_text, pogons_strengths
from frontend.ui.widgets.tiles import Tiles

if TYPE_CHECKING:
    from frontend.engines.engine import Engine

_MOST_STRENGTHS = 60
_ARROW_WIDTH = 36
_TILES = 4


def _strengths(settings: Settings, family: str, options: dict[str, Option]) -> list[tuple[str, str]]:
    """Returns an engine's ratings or, if it takes none, its skill levels. Each value is a kind and a number."""
    elo, skill = options.get("uci_elo") if "uci_limitstrength" in options else None, options.get("skill level")
    if elo and elo.low is not None and elo.high is not None:
        low, high = max(elo.low, 0), min(elo.high, 10_000)
        steps = range(low // RATING_STEP * RATING_STEP + RATING_STEP, high + 1, RATING_STEP)[:_MOST_STRENGTHS]
        ratings = [(f"Elo {rating_text(rating, family)}", f"elo {rating}") for rating in (low, *steps) if rating]
        return [(matching_text(settings, family, (low, high)), f"match {low}-{high}"), *ratings] if low <= high else []
    if skill and skill.low is not None and skill.high is not None:
        levels = range(skill.low, skill.high)[:_MOST_STRENGTHS]
        return [(tr("Level {level}", level=level), f"skill {level}") for level in levels]
    return []


class SeatPicker(QWidget):
    changed = pyqtSignal()

    def __init__(
        self, context: AppContext, rules: Rules, own: SeatSettings, chosen: Choices, has_tiles: bool = True
    ) -> None:
        super().__init__()
        self._context, self._rules, self._own = context, rules, own
        self._wanted: str = chosen(own.player)
        self._pogons = playable_strength(chosen(own.strength))
        stored = {"match": chosen(own.matches), "elo": chosen(own.elo), "skill": chosen(own.skill)}
        self._strength: str | None = next((f"{kind} {value}" for kind, value in stored.items() if value), "")
        """This is the strength of an engine other than Pogon. It is `None` until a newly chosen one has answered."""
        self._asked: Engine | None = None
        self.player, self.strength, self.name = combo_box([]), combo_box([]), QLineEdit(chosen(own.name))
        self.strength.setAccessibleName(tr("Strength"))
        self.name.setPlaceholderText(tr("Name"))
        self.name.setAccessibleName(tr("Name"))
        self.name.setMaxLength(60)
        self._tiles = Tiles(self.player, _TILES, height=44) if has_tiles else None
        self.pace = PaceRow(chosen(own.human_pace))
        if self._tiles:
            policy = self.pace.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # The tiles below stay where they are, whoever is chosen.
            self.pace.setSizePolicy(policy)
            self.name.setFixedHeight(self.strength.sizeHint().height())
            self.setLayout(column(self._tiles, self.strength, self.name, self.pace, spacing=4))
        else:
            layout = row(self.player, self.strength, self.name)
            for index in range(layout.count()):
                layout.setStretch(index, 1)
            self.setLayout(column(layout, self.pace, spacing=4))
        self.setFocusProxy(self._tiles or self.player)
        self.player.currentIndexChanged.connect(self._on_player)
        self.strength.currentIndexChanged.connect(self._on_strength)
        self.pace.box.toggled.connect(self.changed)
        self.offer(rules)

    @property
    def is_settled(self) -> bool:
        """Whether the strength is known. For a newly chosen engine it is not, until that has said what it can do."""
        return self._strength is not None or self._asked is None

    def offer(self, rules: Rules) -> None:
        """Lists the engines that play this game."""
        self._rules, engines, model = rules, self._context.engines, self.player.model()
        assert isinstance(model, QStandardItemModel)
        with QSignalBlocker(self.player):
            self.player.clear()
            for spec in (one for one in engines.all() if one.plays(rules.family)):
                is_installed = spec.arguments() is not None
                text = spec.name if is_installed or self._tiles else f"{spec.name} ({tr('not installed')})"
                self.player.addItem(text, spec.name)
                required(model.item(self.player.count() - 1)).setEnabled(is_installed)
            self.player.insertItem(min(self.player.count(), _TILES - 2), tr("Human"), HUMAN)
            select(self.player, usable_player(self._wanted, engines, rules.family))
        if self._tiles:
            self._tiles.refresh()
        self._show_details()

    def setAccessibleName(self, name: str | None) -> None:
        (self._tiles or self.player).setAccessibleName(name)

    def choices(self) -> dict[Setting[Any], Any]:
        own, (kind, _, number) = self._own, (self._strength or "").partition(" ")
        return {
            own.player: self.player.currentData(),
            own.name: self.name.text().strip(),
            own.strength: self._pogons,
            own.human_pace: self.pace.box.isChecked(),
            own.elo: int(number) if kind == "elo" else 0,
            own.skill: number if kind == "skill" else "",
            own.matches: number if kind == "match" else "",
        }

    def seat(self) -> Seat:
        return seat_from(self.choices().__getitem__, self._own, self._context.engines, self._rules.family)

    def _spec(self) -> EngineSpec | None:
        return self._context.engines.named(self.player.currentData())

    def _on_player(self) -> None:
        self._wanted, self._strength = self.player.currentData(), None
        self._show_details()
        self.changed.emit()

    def _on_strength(self) -> None:
        if (spec := self._spec()) and spec.is_pogon:
            self._pogons = self.strength.currentData()
            self.pace.follow(self._rules.family, self._pogons)
            self.changed.emit()
        else:
            self._strength = self.strength.currentData()

    def _show_details(self) -> None:
        self.stop_asking()
        spec = self._spec()
        self.name.setVisible(spec is None)
        self.strength.setVisible(spec is not None)
        self.pace.setVisible(bool(spec and spec.is_pogon))
        if spec and spec.is_pogon:
            self.pace.follow(self._rules.family, self._pogons)
            self._list(pogons_strengths(self._context.settings, self._rules.family, self._pogons), self._pogons)
        elif spec:
            # Only the engine knows which strengths it has, so it is started and asked.
            self._list([(tr("Asking the engine…"), self._strength)], self._strength)
            self._asked = self._context.engine_service.lend(mark("Strength"), self._rules, self.stop_asking, spec)
            self._asked.ready.connect(self._on_answer)
            self._asked.failed.connect(self._on_answer)
            self._asked.start()

    def _on_answer(self) -> None:
        if engine := self._asked:
            entry = self._context.engines.named(engine.spec.name) or engine.spec
            is_limited = any(map(limits_strength, entry.in_protocol(engine.protocol.name).options))
            usual = tr("As in its options") if is_limited else tr("Full strength")
            strengths = _strengths(self._context.settings, self._rules.family, engine.protocol.options)
            matching = next((value for _, value in strengths if value.startswith("match")), "")
            if self._strength is None:
                self._strength = "" if is_limited else matching
            elif self._strength.startswith("match"):  # A new version of the engine may have another range.
                self._strength = matching
            items = [*strengths, (usual, "")] if matching and not is_limited else [(usual, ""), *strengths]
            self._list(items, self._strength)
            self._on_strength()
            self.stop_asking()

    def _list(self, items: list[tuple[str, Any]], current: object) -> None:
        with QSignalBlocker(self.strength):
            self.strength.clear()
            for text, value in items:
                self.strength.addItem(text, value)
            select(self.strength, current)
        widest = max(self.strength.fontMetrics().horizontalAdvance(text) for text, _ in items)
        self.strength.setMinimumWidth(widest + _ARROW_WIDTH)
        self.strength.setEnabled(len(items) > 1)

    def stop_asking(self) -> None:
        if engine := self._asked:
            self._asked = None
            self._context.engine_service.give_back(engine)
            self.changed.emit()
