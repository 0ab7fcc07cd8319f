"""An engine's command, and the folder in which it runs."""

import pytest

from frontend.config.commands import as_line, command_for, from_line
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.message import PotezaError


@pytest.mark.parametrize(
    ("command", "has_own_folder"),
    [
        ("{own}", True),
        ("{own} --weights {other}", True),
        ("java -Xmx1G -jar {own} {other}", True),
        ("nice -n 5 /usr/bin/python3.12 -u {own}", True),
        ("env LANG=C wine {own}", True),
        ("python -m engine --weights {other}", False),
        ("stockfish {other}", False),
        ("ssh big-box {own}", False),
    ],
)
def test_an_engine_runs_beside_its_own_file(tmp_path, command, has_own_folder):
    own, other = tmp_path / "my engine" / "X.jar", tmp_path / "net.pb"
    own.parent.mkdir()
    own.touch()
    other.touch()
    words = tuple(word.format(own=own, other=other) for word in command.split())
    assert EngineSpec("x", words).working_folder == (str(own.parent) if has_own_folder else None)
    assert EngineSpec("x", words, folder=str(tmp_path)).working_folder == str(tmp_path)


def test_a_relative_script_is_found_beside_the_list_or_in_the_entrys_folder(home):
    (home / "engines").mkdir()
    (script := home / "engines" / "x.py").touch()
    (home / "python").touch()
    for spec in (
        EngineSpec("x", ("./python", "engines/x.py")),
        EngineSpec("x", ("./python", "x.py"), folder="engines"),
    ):
        assert spec.arguments()[1] == str(script) and spec.working_folder == str(script.parent)


def test_a_command_survives_being_typed(tmp_path):
    command = ("C:\\My Engines\\x.exe", "--name", 'O\'Neil "Č"', "", "#1")
    assert from_line(as_line(command)) == command
    assert from_line(' java -jar "C:\\My Engines\\X.jar" ') == ("java", "-jar", "C:\\My Engines\\X.jar")
    (jar := tmp_path / "it's here.jar").touch()
    assert from_line(str(jar)) == (str(jar),) and command_for(jar) == ("java", "-jar", str(jar))
    with pytest.raises(PotezaError, match="not closed"):
        from_line('java "x')


def test_an_engine_may_be_called_null(home):
    (home / "engines.yaml").write_text("engines: [{name: Null, command: stockfish, options: {Book: NULL, Log: ~}}]")
    assert EngineList().named("null").options == {"Book": "NULL", "Log": ""}
