"""A handout as a file."""

from collections.abc import Generator, Iterable
from pathlib import Path

from PyQt6.QtCore import QBuffer
from PyQt6.QtGui import QPdfWriter

from frontend.config.atomic import write_file
from frontend.config.settings import Settings
from frontend.game.tree import Game
from frontend.message import excerpt
from frontend.study.handout.blocks import Block, blocks_of
from frontend.study.handout.file_kinds import is_pdf
from frontend.study.handout.pages import Warn, print_blocks
from frontend.study.handout.web import web_page_of


def write_handout(
    games: Iterable[Game], path: Path, settings: Settings, warn: Warn | None = None
) -> Generator[None, None, None]:
    """A PDF or a web page, as the name says. It yields every few milliseconds, and only its last step writes."""
    return write_blocks(blocks_of(games, settings), path, settings, warn)


def write_blocks(
    blocks: Iterable[Block], path: Path, settings: Settings, warn: Warn | None = None
) -> Generator[None, None, None]:
    title = excerpt(path.stem, 200)
    if is_pdf(path):
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(title)
        writer.setCreator("Poteza")
        letters = yield from print_blocks(blocks, writer, settings, warn)
        write_file(path, letters.corrected(buffer.data().data()))
    else:
        lines = []
        for line in web_page_of(blocks, title, settings):
            lines.append(line)
            yield
        write_file(path, "\n".join(lines))
