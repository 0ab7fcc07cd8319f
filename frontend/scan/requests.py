"""What the window asks of the worker that reads pictures and books. The window may import this file."""

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from frontend.jobs import wire
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed, Request
from frontend.message import PotezaError

T = TypeVar("T")

_PACKAGES = {"cv2": "OpenCV", "pypdfium2": "pypdfium2"}


def require_packages() -> None:
    """Raises a `PotezaError` that says what to install if the extra `scan` is missing. It imports nothing."""
    for module, package in _PACKAGES.items():
        if importlib.util.find_spec(module) is None:
            raise PotezaError(
                'Reading pictures and PDF files needs {package}. In Poteza\'s folder, type: pip install ".[scan]"',
                package=package,
            )


def _ignore(_: object) -> None:
    pass


class Reporter(NamedTuple):
    """A running request tells the window through these how far it has come."""

    progress: Callable[[Progress], object] = _ignore
    committed: Callable[[], object] = lambda: None
    """This says that a part of the result has been stored and can be shown."""


class ScanRequest(Request[T]):
    """A subclass is a dataclass in any module. It imports numpy, OpenCV and pdfium only inside `run`."""

    def run(self, reporter: Reporter) -> T:
        """Does the work in the worker, which may be killed at any moment. A `PotezaError` fails the job."""
        raise NotImplementedError


class Asked(NamedTuple):
    module: str
    name: str
    """The module and the name say which class the request has."""
    fields: Any
    language: str

    @staticmethod
    def of(request: ScanRequest[Any], language: str) -> "Asked":
        return Asked(type(request).__module__, type(request).__name__, request, language)

    def request(self) -> ScanRequest[Any]:
        request: ScanRequest[Any] = wire.convert(self.fields, getattr(importlib.import_module(self.module), self.name))
        return request


class Committed(NamedTuple):
    pass


Reply = Progress | Committed | Answered | Failed
