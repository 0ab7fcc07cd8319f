"""From what the library stores of a game back to the game, and to its text."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frontend.game.tree import Game, Node
from frontend.game_specs import SPEC_OF_CODE
from frontend.library.storing.games import DAMAGED, ORIGINAL, TAGS_ONLY, Games
from frontend.library.storing.lines import coding_of, family_of
from frontend.library.storing.segment import Segment, line_of
from frontend.message import PotezaError
from frontend.required import required
from frontend.rules.chess.pgn.reader import read_game, start_position
from frontend.rules.chess.pgn.tags import find_tags, read_tags
from frontend.rules.chess.pgn.writer import written_tags
from frontend.rules.files import open_source
from frontend.rules.formats import write_game


class StoredGame(NamedTuple):
    line: bytes
    stored_text: bytes
    flags: int
    game_code: int

    @staticmethod
    def in_segment(segment: Segment, row: int) -> "StoredGame":
        arrays = segment.arrays
        flags, game = int(arrays["flags"][row]), int(arrays["game"][row])
        return StoredGame(line_of(arrays, row).tobytes(), segment.text(row), flags, game)

    @staticmethod
    def in_memory(games: Games, row: int) -> "StoredGame":
        flags, game = int(games.columns["flags"][row]), int(games.columns["game"][row])
        return StoredGame(games.lines[row], games.texts[row], flags, game)

    @property
    def rules_name(self) -> str:
        return SPEC_OF_CODE[self.game_code].name

    @property
    def _is_pgn(self) -> bool:
        return family_of(self.game_code) == "chess"

    def game(self) -> Game:
        """Returns the game, which must not be a damaged one."""
        if not self._is_pgn:
            return required(self.readable_part())
        game = required(read_game(self.stored_text.decode(errors="replace")).game)
        node, coding = game.root, coding_of(game.root.position)
        for code in np.frombuffer(self.line, "<u2").tolist() if self.flags & TAGS_ONLY else ():
            node.children = (Node(node.position.after(coding.move(node.position, code)), node),)
            node = node.children[0]
        return game

    def readable_part(self) -> Game | None:
        """Reads the stored text as a file, which gives as much of a damaged game as can be read."""
        path = Path(f"game{SPEC_OF_CODE[self.game_code].family.suffixes[0]}")
        return next(open_source(path, contents=self.stored_text).readings()).game

    def tags(self) -> dict[str, str]:
        """Returns the tags of a game that is not damaged. For chess, that needs no reading of the moves."""
        if not self._is_pgn:
            return self.game().tags
        text = self.stored_text.decode(errors="replace")
        tags = read_tags(text, find_tags(text) or 0, lambda at, problem: None)[0]
        names_start = "FEN" in tags or "SetUp" in tags or tags.get("Variant", "Standard") != "Standard"
        if names_start and self.flags & (TAGS_ONLY | ORIGINAL):  # Files spell one start position in many ways.
            with contextlib.suppress(PotezaError):
                return written_tags(Game(start_position(dict(tags)), tags))
        return tags

    def text(self) -> str:
        """As `convert` prints it. A damaged game has its original text, because no part of that may be lost."""
        # Earlier releases stored a variant under whatever name the imported file gave it.
        names_variant = self._is_pgn and b'\n[Variant "' in self.stored_text
        if self.flags & (TAGS_ONLY | ORIGINAL) or (names_variant and not self.flags & DAMAGED):
            return write_game(self.game())
        text = self.stored_text.decode(errors="replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").strip() + "\n\n" if self.flags & DAMAGED else text
