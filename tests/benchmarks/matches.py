"""Plays a match with `poteza match`."""

import json
import subprocess
import tempfile
from pathlib import Path

from frontend.rules.files import open_source
from tests.helpers import POTEZA


def match(first, second, games, *terms):
    """Returns the first engine's score, the number of forfeits, and the games."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.kifu" if "--game=shogi" in terms else "games.pgn")
        terms = [*terms, f"--games={games}", "--concurrency=2", "--seed=1", "--json", f"--out={out}"]
        results = json.loads(subprocess.check_output([*POTEZA, "match", first, second, *terms]))
        source = open_source(out, contents=out.read_bytes())
    forfeits = sum(sum(engine["forfeits"].values()) for engine in results["engines"])
    return results["pairings"][0]["points"] / games, forfeits, (reading.game for reading in source.readings())
