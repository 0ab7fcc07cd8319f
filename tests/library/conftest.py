import pytest

from frontend.library.compiled import loader
from frontend.library.storing.store import Library


@pytest.fixture
def library(home):
    library = Library(home / "library")
    yield library
    library.close()


@pytest.fixture(scope="session")
def kernels(compiled):
    kernels = loader.kernels(loader.WORTH_COMPILING, may_compile=True)
    assert kernels, loader.failure
    return kernels


@pytest.fixture(params=["plain", "compiled"])
def either_path(request, monkeypatch):
    kernels = request.getfixturevalue("kernels") if request.param == "compiled" else None
    monkeypatch.setattr(loader, "kernels", lambda games, may_compile=False: kernels)
