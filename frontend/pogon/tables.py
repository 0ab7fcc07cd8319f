"""Reading piece-square tables from JSON or YAML."""

import re
from pathlib import Path

import chess

from frontend.config import values
from frontend.config.yaml_file import YamlFile
from frontend.message import Message, PotezaError, excerpt

SHIPPED = Path(__file__).with_name("tables.json")

Tables = dict[chess.PieceType, list[int]]
"""The centipawns for each of White's pieces on each square. A piece that is left out gets none."""

_CENTIPAWNS_PER_UNIT = 10
_LARGEST = 100


def load_tables(path: Path) -> Tables:
    file = YamlFile(path, required=True)
    if file.problems:
        raise PotezaError("{problem}", problem=file.problems[0])
    entries = _field(file.data, "PositionsValues")
    if not isinstance(entries, list) or not entries:
        raise PotezaError("{file} has no list called PositionsValues.", file=path)
    tables = {}
    for entry in entries:
        name = str(_field(entry, "PieceType")).strip().lower()
        if name not in chess.PIECE_NAMES:
            raise PotezaError("{file}: “{name}” is not a piece.", file=path, name=excerpt(name))
        rows = _field(entry, "Values")
        if not isinstance(rows, list) or len(rows) != 8:
            count = len(rows) if isinstance(rows, list) else 0
            raise PotezaError("{file}, {piece}: 8 rows are needed, not {count}.", file=path, piece=name, count=count)
        ranks = []
        for number, row in enumerate(rows, 1):
            try:
                ranks.append(_read_row(row))
            except PotezaError as error:
                problem: Message = error.message
                raise PotezaError(
                    "{file}, {piece}, row {row}: {problem}.", file=path, piece=name, row=number, problem=problem
                ) from None
        tables[chess.PIECE_NAMES.index(name)] = [value for rank in reversed(ranks) for value in rank]
    return tables


def _field(mapping: object, name: str) -> object:
    pairs = mapping.items() if isinstance(mapping, dict) else ()
    return next((value for key, value in pairs if str(key).strip().lower() == name.lower()), None)


def _read_row(row: object) -> list[int]:
    if not isinstance(row, list):
        text = str(row).replace("−", "-").replace("–", "-").strip(" ,;")
        # If semicolons or spaces separate the values, a comma is a decimal comma.
        parted_otherwise = ";" in text or (len(text.split()) == 8 and ", " not in text)
        row = re.split(r"[;\s]+" if parted_otherwise else r"\s*,\s*|\s+", text)
    if len(row) != 8:
        raise PotezaError("8 values are needed, not {count}", count=len(row))
    return [round(values.number(-_LARGEST, _LARGEST)(value) * _CENTIPAWNS_PER_UNIT) for value in row]
