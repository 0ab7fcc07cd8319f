import importlib.util

import pytest

from tests.helpers import missing

collect_ignore_glob = [] if importlib.util.find_spec("rsshogi") else ["test_*.py"]


@pytest.fixture(autouse=True)
def _needs_rsshogi():
    if collect_ignore_glob:
        missing("needs the shogi extra")
