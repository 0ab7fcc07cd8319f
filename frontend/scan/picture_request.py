"""The window's request to read one picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from frontend.scan.diagram import Diagram
from frontend.scan.pictures import as_png, bytes_of, cut_out, decode
from frontend.scan.requests import Reporter, ScanRequest


class Found(NamedTuple):
    diagram: Diagram
    board: bytes
    """This PNG shows the board alone."""


@dataclass
class ReadPicture(ScanRequest[list[Found]]):
    name: str
    """Messages call the picture by this name."""
    path: Path | None = None
    data: bytes = b""
    """Without a path, these are the bytes that the picture's file would have."""

    def run(self, reporter: Reporter) -> list[Found]:
        from frontend.scan.picture_reading import diagrams_in

        image = decode(bytes_of(self.path) if self.path else self.data, self.name)
        return [Found(diagram, as_png(cut_out(image, diagram.corners))) for diagram in diagrams_in(image)]
