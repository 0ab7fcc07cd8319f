import importlib.util

from tests.helpers import missing

if not importlib.util.find_spec("rsshogi"):
    missing("needs the shogi extra")
