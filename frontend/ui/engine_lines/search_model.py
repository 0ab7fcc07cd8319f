"""The reports of one search as a table: a row for each depth and line, a column for each field the engine sends."""

from dataclasses import dataclass
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QFont

from frontend.config.i18n import decimal, tr
from frontend.drawing.colours import colours
from frontend.evaluation.evaluation import Evaluation
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.message import mark
from frontend.protocols.messages import Info
from frontend.text.notation import Notation
from frontend.text.numbers import count_text, score_text, seconds_text

LINE = "pv"
# Title, and the widest usual value: columns keep their width as the figures change.
COLUMNS = {
    "depth": (mark("Depth"), "000"),
    "seldepth": (mark("Sel. depth"), "000"),
    "multipv": (mark("No."), "00"),
    "score": (mark("Score"), "≥+00.00"),
    "wdl": (mark("W/D/L %"), "100/100/100"),
    "time": (mark("Time"), "00.00 s"),
    "nodes": (mark("Positions"), "00.0 M"),
    "nps": (mark("Positions/s"), "00.0 M"),
    "hashfull": (mark("Hash"), "100 %"),
    "tbhits": (mark("TB hits"), "00.0 M"),
}
_PASSING_FIELDS = ("currmove", "currmovenumber")
_MOST_COLUMNS = 20
_MOST_ROWS = 600
_LONGEST_LINE = 40
_REFRESH_MS = 100
_ROOT = QModelIndex()


@dataclass(slots=True)
class _Row:
    info: Info
    positions: list[Position] | None = None


class SearchModel(QAbstractTableModel):
    """Reports are collected as they come and shown a few times a second."""

    refreshed = pyqtSignal()

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.notation = notation
        self.position: Position | None = None
        self.columns: list[str] = []
        self._fields: list[str] = []
        self._rows: list[_Row] = []
        self._reports: dict[tuple[int, int], _Row] = {}
        self._known: dict[tuple[int, int], _Row] = {}
        self._search: object = None
        self._depth = 0
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.refresh)

    def clear(self, keep_columns: bool = True) -> None:
        self._fields = self._fields if keep_columns else []
        self.show_known(None, False)

    def show_known(self, known: Evaluation | None, stays: bool) -> None:
        """Replaces all rows with stored lines. If they stay, the next search's rows join them."""
        self._search, self._reports, self._depth = None, {}, 0
        if known:
            self.position = known.position
            self._fields += [name for name in ("depth", "score", LINE) if name not in self._fields]
            for rank, line in enumerate(known.lines, 1):
                info = Info({"depth": known.depth, "multipv": rank}, line.score, line.moves)
                if line.odds:
                    info.fields["wdl"] = " ".join(map(str, line.odds))
                    self._fields += ["wdl"] * ("wdl" not in self._fields)
                self._reports[-known.depth, rank] = _Row(info)
        self._known = dict(self._reports) if stays else {}
        self.refresh()

    def add(self, search: object, position: Position, info: Info) -> None:
        """`search` is any token for the search. The last one's rows stay until the next has a row of its own."""
        is_row = bool(info.score or info.line)
        if search is not self._search:
            if not is_row:
                return
            self._search, self.position, self._reports, self._depth = search, position, self._known, 0
            self._known = {}
            self.beginResetModel()
            self._rows = [self._reports[key] for key in sorted(self._reports)]
            self.endResetModel()
        self._depth = info.number("depth") or self._depth
        if is_row:
            key = -self._depth, info.rank
            earlier = self._reports.get(key)
            line = info.line or (earlier.info.line if earlier else ())
            self._reports[key] = _Row(
                Info(dict(info.fields), info.score or (earlier and earlier.info.score) or None, line)
            )
            if len(self._reports) > _MOST_ROWS:
                del self._reports[next(iter(self._reports))]
        elif self._reports:  # Some engines send their totals on lines of their own.
            totals = {name: value for name, value in info.fields.items() if name not in ("depth", "multipv")}
            self._reports[min(self._reports)].info.fields |= totals
        for name in (*info.fields, *(["score"] if info.score else []), *([LINE] if info.line else [])):
            if name not in self._fields and name not in _PASSING_FIELDS and len(self._fields) < _MOST_COLUMNS:
                self._fields.append(name)
        if not self._timer.isActive():
            self._timer.start(_REFRESH_MS if self._rows else 0)

    def refresh(self) -> None:
        self._timer.stop()
        others = [name for name in self._fields if name not in COLUMNS and name != LINE]
        columns = [name for name in (*COLUMNS, *others, LINE) if name in self._fields]
        rows = [self._reports[key] for key in sorted(self._reports)]
        if columns != self.columns or len(rows) < len(self._rows):
            self.beginResetModel()
            self.columns, self._rows = columns, rows
            self.endResetModel()
        else:
            if added := len(rows) - len(self._rows):
                self.beginInsertRows(_ROOT, 0, added - 1)
            self._rows = rows
            if added:
                self.endInsertRows()
        self.refreshed.emit()

    def latest_rows(self) -> list[int]:
        """For each of the engine's lines, best first, the row of its deepest report."""
        by_rank = {entry.info.rank: row for row, entry in reversed(list(enumerate(self._rows)))}
        return [by_rank[rank] for rank in sorted(by_rank)]

    def rank(self, row: int) -> int:
        return self._rows[row].info.rank

    def score(self, row: int) -> Score | None:
        """Returns a row's score from the first side's view."""
        score = self._rows[row].info.score
        return score.seen_by(self.position.side) if score and self.position else None

    def odds(self, row: int) -> tuple[int, ...]:
        """Returns a row's percentages of wins, draws and losses from the first side's view, if it has them."""
        odds = self._rows[row].info.odds
        percents = tuple(round(100 * part / sum(odds)) for part in odds)
        return percents[::-1] if self.position and self.position.side else percents

    def depth_of(self, line: list[Position]) -> int:
        """Returns the depth of the row from which the beginning of a line was taken."""
        infos = (row.info for row in self._rows if row.positions and row.positions[0] is line[0])
        return next((info.number("depth") or 0 for info in infos), 0)

    def line(self, row: int) -> list[Position]:
        entry = self._rows[row]
        if entry.positions is None:
            entry.positions = self.position.line(entry.info.line[:_LONGEST_LINE]) if self.position else []
        return entry.positions

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.columns)

    def title(self, name: str) -> str:
        return tr("Line") if name == LINE else tr(COLUMNS[name][0]) if name in COLUMNS else name

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self.columns[section])
        return self.title(self.columns[section]) if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), self.columns[index.column()])
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self.columns[index.column()])
        if role == Qt.ItemDataRole.ForegroundRole and not self._is_latest(index.row()):
            return QColor(colours().muted)
        if (
            role == Qt.ItemDataRole.FontRole
            and self.columns[index.column()] == "score"
            and self._is_latest(index.row())
        ):
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        return None

    def _is_latest(self, row: int) -> bool:
        return self._rows[row].info.rank == row + 1

    def text(self, row: int, name: str) -> str:
        value = self._rows[row].info.fields.get(name, "")
        if name == LINE:
            return " ".join(self.notation.line(self.line(row)))
        if name == "score":
            return score_text(score, self.position) if (score := self.score(row)) and self.position else ""
        if name == "wdl":
            return "/".join(map(str, self.odds(row)))
        if isinstance(value, str):
            return decimal(value)
        if name == "time":
            return seconds_text(value / 1000)
        return f"{round(value / 10)} %" if name == "hashfull" else count_text(value)


def _alignment(name: str) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignLeft if name == LINE else Qt.AlignmentFlag.AlignRight)
