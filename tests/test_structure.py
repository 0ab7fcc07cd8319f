"""The shape of the code, and the rule that CI skips nothing."""

import graphlib
import importlib
import os
import re
import subprocess
import sys

import grimp

from tests.helpers import NO_SHARED, OTHER_PLATFORM, TESTS


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("frontend", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports) > 100


def repeats_a_plain_group_possessively(part):
    if isinstance(part, tuple) and part[:1] == (re._constants.POSSESSIVE_REPEAT,):
        (kind, _), *rest = part[1][2]
        if rest or str(kind) not in ("ATOMIC_GROUP", "ANY", "IN", "LITERAL", "NOT_LITERAL"):
            return True
    return isinstance(part, tuple | list | re._parser.SubPattern) and any(map(repeats_a_plain_group_possessively, part))


def test_only_atomic_groups_are_repeated_possessively():
    """Before Python 3.11.5, which Debian 12 lacks, `(?:ab)*+` can end at the wrong place. `(?>ab)*+` is right."""
    assert repeats_a_plain_group_possessively(re._parser.parse("x|y(?:ab)*+"))
    files = [one for one in (TESTS.parent / "frontend").rglob("*.py") if re.search(rb"\)[*+?]\+", one.read_bytes())]
    for file in files:
        module = importlib.import_module(".".join(file.relative_to(TESTS.parent).with_suffix("").parts))
        values = (getattr(one, "__self__", one) for one in vars(module).values())  # A pattern's method counts too.
        patterns = [one for one in values if isinstance(one, re.Pattern)]
        assert patterns, f"{file} must compile its patterns at the top, where this test can see them."
        for one in patterns:
            assert not repeats_a_plain_group_possessively(re._parser.parse(one.pattern, one.flags)), one.pattern


def test_ci_fails_on_a_skip_without_an_accepted_reason(tmp_path):
    reasons = {"lazy": "no engine", "platform": OTHER_PLATFORM, "data": NO_SHARED}
    tests = "".join(f"def test_{name}(): pytest.skip({reason!r})\n" for name, reason in reasons.items())
    (tmp_path / "test_one.py").write_text(f"import pytest\n{tests}", "utf-8")
    (tmp_path / "test_two.py").write_text("import pytest\npytest.importorskip('no_such_module')\n")
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--continue-on-collection-errors", tmp_path]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=TESTS.parent, env=os.environ | {"CI": "true"}
    )
    assert re.search(r"1 failed, 2 skipped, .*1 error", done.stdout), done.stdout
