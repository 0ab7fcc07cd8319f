import pytest

pytest.importorskip("rsshogi", reason="needs the shogi extra")
