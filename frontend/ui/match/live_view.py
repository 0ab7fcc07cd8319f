"""One running game: board, players, score graph and both engines' tables."""

from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtWidgets import QFrame, QSizePolicy

from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.match.messages import GameProgress, MovePlayed
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, column, row
from frontend.ui.engine_lines.search_table import SearchTable
from frontend.ui.game_page.player_bar import PlayerBar
from frontend.ui.match.watched_game import WatchedGame
from frontend.ui.review.score_graph import ScoreGraph

_REFRESH_MS = 100


class LiveView(QObject):
    """The view is redrawn ten times a second at most, however fast the engines move."""

    def __init__(self, parent: QObject, context: AppContext, rules: Rules) -> None:
        super().__init__(parent)
        self._context = context
        self.game: WatchedGame | None = None
        self._is_running = False
        self.board = BoardCanvas(context.look_of(rules))
        self.board.setMinimumSize(170, 170)
        self.board.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.bars = [PlayerBar(context.look_of(rules)) for _ in Side]
        self.graph = ScoreGraph()
        self.graph.white = rules.white
        self.graph.setFixedHeight(64)
        self.tables = [SearchTable(context.notation) for _ in Side]
        self._titles = [ElidedLabel("strong") for _ in Side]
        self.board_column = column(self.bars[Side.SECOND], self.board, self.bars[Side.FIRST], spacing=2)
        self.table_row = row()
        for title, table in zip(self._titles, self.tables, strict=True):
            card = QFrame()
            card.setProperty("role", "card")
            card.setFixedHeight(self.board.fontMetrics().height() * 9)
            title.setContentsMargins(6, 3, 6, 1)
            card.setLayout(column(title, table, margin=2, spacing=0))
            self.table_row.addWidget(card, 1)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._redraw)

    def show(self, game: WatchedGame) -> None:
        self.game = game
        for title, table, name, reports in zip(self._titles, self.tables, game.names, game.reports, strict=True):
            title.setText(name)
            table.search.clear(keep_columns=False)
            for position, info in reports:
                table.search.add(position, position, info)
        self._redraw()

    def set_running(self, running: bool) -> None:
        self._is_running = running
        if running:
            self._timer.start(_REFRESH_MS)
        else:
            self._timer.stop()
        self._redraw()

    def apply(self, game: WatchedGame, event: GameProgress) -> None:
        """Brings a game up to date, and the tables too if it is the game on show."""
        if isinstance(event, MovePlayed):
            game.add_move(event)
            return
        for report in event.reports:
            if (position := game.add_report(report)) and game is self.game:
                self.tables[report.side].search.add(position, position, report.info)

    def _redraw(self) -> None:
        if (game := self.game) is None:
            return
        position = game.positions[-1]
        self.board.set_look(self._context.look_of(position.rules))
        if (scene := Scene.of(position)) != self.board.scene:
            self.board.set_scene(scene)
            self.graph.plot(list(game.percents))
        for side, bar in zip(Side, self.bars, strict=True):
            bar.show_side(self.board.look, position, side, game.names[side], self._is_running)
            bar.show_clock(game.time_left(side, self._is_running), game.controls[side])
