"""The arguments of `go`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from frontend.message import excerpt

_NUMBERS = ("wtime", "btime", "winc", "binc", "byoyomi", "movestogo", "depth", "nodes", "mate", "movetime", "perft")
_FLAGS = ("infinite", "ponder")


@dataclass(slots=True)
class Go:
    """Times are in milliseconds."""

    wtime: int | None = None
    btime: int | None = None
    winc: int | None = None
    binc: int | None = None
    byoyomi: int | None = None
    movestogo: int | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    movetime: int | None = None
    perft: int | None = None
    infinite: bool = False
    ponder: bool = False
    searchmoves: list[str] = field(default_factory=list)

    def with_increments_on_the_clocks(self) -> "Go":
        """In USI this move's increment may be spent too. In UCI, which the search follows, the clock holds it."""
        wtime = None if self.wtime is None else self.wtime + (self.winc or 0)
        btime = None if self.btime is None else self.btime + (self.binc or 0)
        return replace(self, wtime=wtime, btime=btime)


def parse_go(words: list[str], remark: Callable[[str], None]) -> Go:
    go, keyword = Go(), ""
    for word in words:
        if word in _FLAGS:
            setattr(go, word, True)
            keyword = ""
        elif word in _NUMBERS or word == "searchmoves":
            keyword = word
        elif keyword == "searchmoves":
            go.searchmoves.append(word)
        elif keyword and (number := re.fullmatch(r"([+-]?\d{1,18})(\.\d*)?", word)):  # Some GUIs send fractions.
            setattr(go, keyword, max(0, int(number[1])))
            keyword = ""
        else:
            remark(f"go: “{excerpt(word)}” is not understood")
            if keyword:  # A limit was meant, so the search must not be endless.
                go.depth = go.depth or 1
    return go
