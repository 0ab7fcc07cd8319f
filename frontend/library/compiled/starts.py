"""From the tags Variant and FEN of the games that the kernel has read to their rules and their start positions."""

from typing import TYPE_CHECKING

import chess
import numpy as np

from frontend.game_specs import SPEC_OF
from frontend.library.compiled.verdicts import FEN_TAG, IS_SHUFFLED, MAY_BE_SHUFFLED, REFUSED, VARIANT_TAG
from frontend.library.storing.arrays import Array
from frontend.rules.chess.pgn.reader import rules_of_variant

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Read

_CHESS, _CHESS960 = SPEC_OF["chess"].code, SPEC_OF["chess960"].code
NOT_KNOWN = -1


def games_and_starts(read: "Read", values: list[str]) -> tuple[Array, Array]:
    """Returns each game's code, and the place of its start position's text in `values`, to which it adds texts.

    The code is `NOT_KNOWN` if the ordinary reader has to decide.
    """
    variants, fens, verdicts = read.tags[:, VARIANT_TAG], read.tags[:, FEN_TAG], read.verdicts
    codes = np.full(len(values), NOT_KNOWN)
    for place in np.flatnonzero(np.bincount(variants)).tolist():
        if rules := rules_of_variant(values[place]):
            codes[place] = SPEC_OF[rules.name].code
    games = np.where(verdicts == REFUSED, NOT_KNOWN, codes[variants])
    games[(games == _CHESS) & (verdicts & MAY_BE_SHUFFLED != 0)] = NOT_KNOWN
    games[(games == _CHESS) & (verdicts & IS_SHUFFLED != 0)] = _CHESS960
    starts = np.zeros(len(games), np.int64)
    rows = np.flatnonzero((games == _CHESS960) | (games == _CHESS) & (fens != 0))
    _, firsts, which = np.unique(2 * fens[rows] + (games[rows] == _CHESS), return_index=True, return_inverse=True)
    starts[rows], firsts = which + len(values), rows[firsts]
    each = zip(fens[firsts].tolist(), read.rights[firsts].view("S8").tolist(), games[firsts].tolist(), strict=True)
    values += [_start_text(values[fen], rights, game) for fen, rights, game in each]
    return games, starts


def _start_text(fen: str, rights: bytes, game: int) -> str:
    """Returns what `coding.start_text` would."""
    if not fen:
        return chess.STARTING_FEN
    placement, side, _, _, quiet_plies, number = fen.split()
    text = f"{placement} {side} {rights.decode()} {int(quiet_plies)} {int(number) or 1}"
    return "" if game == _CHESS and text == chess.STARTING_FEN else text
