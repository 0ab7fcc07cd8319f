"""Which kind of handout a file's name asks for. It needs no Qt, so that the command line can ask first."""

from pathlib import Path

from frontend.message import PotezaError


def is_pdf(path: Path) -> bool:
    """Rather than a web page. Any other name raises a `PotezaError`."""
    if path.suffix.lower() not in (".pdf", ".html", ".htm"):
        raise PotezaError("The name of a handout must end in .pdf or .html, and {file} does not.", file=path)
    return path.suffix.lower() == ".pdf"
