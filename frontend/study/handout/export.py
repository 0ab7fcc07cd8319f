"""A handout as a file."""

from collections.abc import Generator, Iterable
from pathlib import Path

from PyQt6.QtCore import QBuffer
from PyQt6.QtGui import QPdfWriter

from frontend.config import settings as keys
from frontend.config.atomic import write_file
from frontend.config.settings import Settings
from frontend.message import excerpt
from frontend.study.handout.blocks import Block
from frontend.study.handout.file_kinds import is_pdf
from frontend.study.handout.pages import Warn, page_layout, print_blocks
from frontend.study.handout.web import web_page_of


def write_blocks(
    blocks: Iterable[Block], path: Path, settings: Settings, warn: Warn | None = None, is_landscape: bool = False
) -> Generator[None, None, None]:
    """A PDF or a web page, as the name says. It yields every few milliseconds, and only its last step writes."""
    title = excerpt(path.stem, 200)
    if is_pdf(path):
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageLayout(page_layout(settings[keys.PAPER], is_landscape))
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
