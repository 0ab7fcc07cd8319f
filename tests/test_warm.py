"""A command that starts warm behaves as one in a fresh Python does, so that the other tests can trust it."""

import os

import pytest

from tests import warm

LEAVES_TRACES = """
import atexit, os, sys
atexit.register(print, "at exit")
print(sys.argv[1:], os.getcwd(), os.environ.get("WORD"), hasattr(sys, "trace_of_a_test"), repr(sys.stdin.read()))
print("said", file=sys.stderr)
sys.trace_of_a_test = os.environ["WORD"] = "left"
"""


@pytest.mark.parametrize(("ending", "status"), [("", 0), ("sys.exit(3)", 3), ("1 / 0", 1)])
def test_warm_and_fresh_commands_agree(tmp_path, ending, status):
    for env in (os.environ | {"WORD": "given"}, None):
        arguments, options = ("-c", LEAVES_TRACES + ending, "two words", 1), {"env": env, "cwd": tmp_path}
        forked, fresh = warm.run(*arguments, **options), warm.run(*arguments, **options, input="")
        assert forked.returncode == fresh.returncode == status
        assert forked.stdout == fresh.stdout and "at exit" in forked.stdout
        assert forked.stderr.splitlines()[-1] == fresh.stderr.splitlines()[-1]
        assert ("Traceback" in forked.stderr) == (status == 1)
