"""The Add-ons page: all that can be installed, with its terms, in as many columns as there is room for."""

from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from frontend.add_ons.catalogue import catalogue
from frontend.config.i18n import tr
from frontend.message import mark
from frontend.ui.add_ons.cards import AddOnCard, PieceSetCard
from frontend.ui.context import AppContext
from frontend.ui.controls import column, label, row
from frontend.ui.language import keep
from frontend.ui.shell.page import Page
from frontend.ui.widgets.notice_area import NoticeArea

_WIDEST = 1180
_NARROWEST_CARD, _NARROWEST_SET = 300, 380
_GAP = 8
_ADVICE = mark("All of these are free, and each comes from its maker. Nothing is fetched until you ask.")
_SETS = {"chess": mark("Chess pieces"), "shogi": mark("Shogi pieces")}


class _Group(QGridLayout):
    def __init__(self, cards: list[QWidget], narrowest: int) -> None:
        super().__init__()
        self._cards, self._narrowest, self._across = cards, narrowest, 0
        self.setSpacing(_GAP)
        self.fit(0)

    def fit(self, width: int) -> None:
        across = max(1, width // self._narrowest)
        if across != self._across:
            for place in range(max(across, self._across)):
                self.setColumnStretch(place, place < across)
            self._across = across
            for place, card in enumerate(self._cards):
                self.removeWidget(card)
                self.addWidget(card, *divmod(place, across))


class AddOnsPage(Page):
    kind = "add-ons"

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        add_ons = catalogue().values()
        self.cards = {one.name: (PieceSetCard if one.kind == "pieces" else AddOnCard)(context, one) for one in add_ons}
        self._groups = [_Group([self.cards[one.name] for one in add_ons if one.kind != "pieces"], _NARROWEST_CARD)]
        layout = column(
            label("Add-ons", role="headline"),
            label(_ADVICE, role="muted", wrap=True),
            self._groups[0],
            margin=_GAP,
            spacing=_GAP,
        )
        for family, title in _SETS.items():
            sets = [one.name for one in add_ons if one.kind == "pieces" and one.family == family]
            self._groups.append(_Group([self.cards[name] for name in sets], _NARROWEST_SET))
            layout.addSpacing(_GAP)
            layout.addWidget(label(title, role="title"))
            layout.addLayout(self._groups[-1])
        layout.addStretch(1)
        middle, body, self.area = QWidget(), QWidget(), QScrollArea()
        middle.setLayout(layout)
        middle.setMaximumWidth(_WIDEST)
        body.setLayout(centred := row(None, middle, None, spacing=0))
        centred.setStretch(1, 10_000)
        self.area.setWidgetResizable(True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setWidget(body)
        keep(self, self.area.setAccessibleName, "Add-ons")
        self.setLayout(column(self.area, NoticeArea(context.notices), spacing=0))
        self.setFocusProxy(self.area)

    @property
    def title(self) -> str:
        return tr("Add-ons")

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        for group in self._groups:
            group.fit(min(self.width() - 4 * _GAP, _WIDEST))
