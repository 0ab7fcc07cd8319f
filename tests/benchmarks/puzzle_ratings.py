"""How well estimated ratings agree with Lichess's, over puzzles that nothing was fitted to, with and without Maia."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from frontend.evaluation.forecast import MAIA, OWN
from frontend.training.describing import describe_rows
from frontend.training.difficulty import rating_of
from frontend.training.fit_difficulty import read_rows
from tests.benchmarks.report import finish, report
from tests.helpers import public


def main():
    rows = read_rows(public("lichess/puzzles.csv"))
    real = [int(row["Rating"]) for row in rows]
    lengths = [len(row["Moves"].split()) for row in rows]
    report("Correlation of the solution's length alone", statistics.correlation(lengths, real), f"{len(rows)} puzzles")
    for model, title, target in ((OWN, "without Maia", None), (MAIA, "with Maia", 0.7)):
        with tempfile.TemporaryDirectory() as home:
            os.environ["POTEZA_HOME"] = home
            if model == MAIA:
                shutil.copytree(public("maia"), Path(home, "add-ons/maia"), copy_function=shutil.copyfile)
                Path(home, "add-ons/maia").chmod(0o755)
            began = time.process_time()
            descriptions = describe_rows(rows)
            milliseconds = 1000 * (time.process_time() - began) / len(rows)
        assert {one.model for one in descriptions} == {model}
        found = list(map(rating_of, descriptions))
        errors = [ours - theirs for ours, theirs in zip(found, real, strict=True)]
        detail = (
            f"off by {statistics.median(map(abs, errors)):.0f} in the median, bias {statistics.mean(errors):+.0f},"
            f" {milliseconds:.0f} ms of CPU each"
        )
        report(f"Correlation {title}", statistics.correlation(found, real), detail, at_least=target)
    finish()


if __name__ == "__main__":
    main()
