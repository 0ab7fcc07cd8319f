"""One game of a match: board, players, moves, score graph and both engines' tables."""

from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtWidgets import QSizePolicy, QWidget

from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.match.messages import GameProgress, MovePlayed
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, card, column, row
from frontend.ui.engine_lines.search_table import SearchTable
from frontend.ui.game_page.player_bar import PlayerBar
from frontend.ui.match.watched_game import WatchedGame
from frontend.ui.review.score_graph import ScoreGraph
from frontend.ui.widgets.move_list import MoveList

_REFRESH_MS = 100


class LiveView(QObject):
    """The view is redrawn ten times a second at most, however fast the engines move."""

    def __init__(self, parent: QObject, context: AppContext, rules: Rules) -> None:
        super().__init__(parent)
        self._context = context
        self.game: WatchedGame | None = None
        self._ply: int | None = None
        """The move that the user has gone back to. With `None`, the board follows the game."""
        self._is_running = False
        self.board = BoardCanvas(context.look_of(rules))
        self.bars = [PlayerBar(context.look_of(rules)) for _ in Side]
        self.moves, self.graph = MoveList(context.notation), ScoreGraph()
        self.graph.white = rules.white
        self.tables = [SearchTable(context.notation) for _ in Side]
        self._titles = [ElidedLabel("strong") for _ in Side]
        self.board_side, self.engines = QWidget(), QWidget()
        self.board_side.setLayout(column(self.bars[Side.SECOND], self.board, self.bars[Side.FIRST], None, spacing=2))
        self.board_side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        tables = row()
        for title, table in zip(self._titles, self.tables, strict=True):
            title.setContentsMargins(6, 3, 6, 1)
            tables.addWidget(card(column(title, table, margin=2, spacing=0)), 1)
        self.engines.setLayout(tables)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._redraw)
        self.moves.chosen.connect(self.go_to)
        self.graph.chosen.connect(self.go_to)
        context.settings_changed.connect(self._redraw)

    def show(self, game: WatchedGame) -> None:
        self.game, self._ply = game, None
        for title, table, name, reports in zip(self._titles, self.tables, game.names, game.reports, strict=True):
            title.setText(name)
            table.search.clear(keep_columns=False)
            for position, info in reports:
                table.search.add(position, position, info)
        self._redraw()

    @property
    def is_at_end(self) -> bool:
        return self._ply is None

    def fit(self, width: int, height: int) -> None:
        """Makes the board as large as this room allows, with a player just above it and just below it."""
        height -= sum(bar.height() + 2 for bar in self.bars)
        width = max(120, min(width, round(height * self.board.aspect)))
        self.board.setFixedSize(width, round(width / self.board.aspect))
        self.board_side.setFixedWidth(width)

    def go_to(self, ply: int) -> None:
        """Shows the position after this many plies. At the last one, the board follows the game again."""
        if self.game:
            self._ply = ply if ply < len(self.game.positions) - 1 else None
            self._redraw()

    def set_running(self, running: bool) -> None:
        """Says whether the game on show is being played just now, which makes its clock run."""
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
        else:
            for report in event.reports:
                if (position := game.add_report(report)) and game is self.game:
                    self.tables[report.side].search.add(position, position, report.info)
        if game is self.game and not self._timer.isActive():  # A move may still arrive just after a pause.
            self._redraw()

    def _redraw(self) -> None:
        if (game := self.game) is None:
            return
        last = len(game.positions) - 1
        ply = last if self._ply is None else min(self._ply, last)
        position = game.positions[ply]
        self.board.set_look(self._context.look_of(position.rules))
        if (scene := Scene.of(position)) != self.board.scene:
            self.board.set_scene(scene)
        if game.percents != self.graph.percents:
            self.graph.plot(list(game.percents))
        self.graph.set_current(self._ply)
        self.moves.show_moves(game.positions, ply)
        for side, bar in zip(Side, self.bars, strict=True):
            bar.show_side(self.board.look, position, side, game.names[side], self._is_running and ply == last)
            bar.show_clock(game.time_left(side, self._is_running), game.controls[side])
