"""The available engines: the shipped list, the user's own, and well-known ones that are installed."""

import functools
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config import values
from frontend.config.add_on_folders import add_on_folder
from frontend.config.commands import is_path, module_command, own_file
from frontend.config.edited_file import EditedFile
from frontend.config.locks import locked
from frontend.config.paths import config_folder, from_config, from_earlier_folder, shipped, to_config
from frontend.config.yaml_file import Key, YamlFile
from frontend.game_specs import FAMILIES, SPEC_OF
from frontend.message import Message, PotezaError, excerpt

HUMAN = "human"
POGON = "pogon"
STOCKFISH = "stockfish"
"""The name of the add-on and of its program. Once that is installed, it is what this command runs."""
PROTOCOLS_OF = {family: tuple(SPEC_OF[family].protocols) for family in FAMILIES}
"""The protocols that play each family of games."""
PROTOCOLS = tuple(name for names in PROTOCOLS_OF.values() for name in names)
MOST_START_SECONDS = 86_400

_OWN_FOLDER = "$POTEZA_HOME/"
"""It stands for the user's folder, because a relative path in an option would start at the engine's folder."""
_USUAL_FOLDERS = (
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/snap/bin",
    "~/.local/bin",
    "~/scoop/shims",
    "~/AppData/Local/Microsoft/WinGet/Links",
)
_WELL_KNOWN = (
    ("Fairy-Stockfish", "fairy-stockfish", "uci usi"),
    ("YaneuraOu", "yaneuraou", "usi"),
    ("GPS Shogi", "gpsusi", "usi"),
    ("Ethereal", "ethereal-chess", "uci"),
    ("Toga II", "toga2", "uci"),
    ("Glaurung", "glaurung", "uci"),
    ("GNU Chess", "gnuchessu", "uci"),
    ("GNU Chess CECP", "gnuchess --xboard", "cecp"),
    ("Fairy-Max", "fairymax", "cecp"),
    ("Phalanx", "phalanx", "cecp"),
    ("HoiChess", "hoichess", "cecp"),
    ("Sjaak", "sjaakii", "cecp"),
    ("Crafty", "crafty", "cecp"),
    ("Lc0", "lc0", "uci"),
    ("Fruit", "fruit", "uci"),
)


def _find_program(program: str) -> str | None:
    import shutil

    folders = [os.environ.get("PATH", os.defpath), *map(os.path.expanduser, _USUAL_FOLDERS)]
    if program == STOCKFISH and (add_on := add_on_folder(STOCKFISH)):
        folders.insert(0, str(add_on))
    return shutil.which(program, path=os.pathsep.join(folders))


@dataclass(frozen=True, slots=True)
class EngineSpec:
    name: str
    command: tuple[str, ...]
    protocols: tuple[str, ...] = ()
    """This is empty if the protocol is to be detected."""
    options: dict[str, str] = field(default_factory=dict)
    """They are for the first protocol. In another, they apply only if the engine has them there."""
    options_for: dict[str, dict[str, str]] = field(default_factory=dict)
    """Further options, by the protocol that they are for."""
    folder: str = ""
    start_seconds: float | None = None
    """How long the engine may take to load."""

    @property
    def is_pogon(self) -> bool:
        return self.command == (POGON,)

    def plays(self, family: str) -> bool:
        """Whether the engine plays this family of games, as far as is known without starting it."""
        return not self.protocols or any(name in PROTOCOLS_OF[family] for name in self.protocols)

    @property
    def _own_file(self) -> tuple[int, Path] | None:
        return own_file(self.command, from_config(self.folder) if self.folder else None)

    @property
    def working_folder(self) -> str | None:
        """Unless its entry names a folder, an engine runs beside its own file, where its books and networks are."""
        if self.folder:
            return str(from_config(self.folder))
        return str(own[1].parent) if (own := self._own_file) else None

    def arguments(self) -> list[str] | None:
        """The command to run, or `None` if its program does not exist."""
        program, *rest = self.command
        if (own := self._own_file) and own[0]:  # The engine runs in another folder than ours.
            rest[own[0] - 1] = str(own[1])
        if program == POGON:
            return [*module_command("frontend.pogon"), *rest]
        if not is_path(program) and (found := _find_program(program)):
            return [found, *rest]
        path = from_config(program)
        if not os.path.lexists(path):
            return None
        if path.suffix == ".py" and (sys.platform == "win32" or not os.access(path, os.X_OK)):
            return [sys.executable, str(path), *rest]
        return [str(path), *rest]

    def with_options(self, options: dict[str, str]) -> "EngineSpec":
        """Returns a copy in which `options` replace those of the same name, in any letter case."""
        replaced = {name.lower() for name in options}
        kept = {name: value for name, value in self.options.items() if name.lower() not in replaced}
        return replace(self, options=kept | options)

    def protocol_for(self, family: str) -> str | None:
        """Returns the protocol in which it plays this family of games, or `None` if that is not known."""
        return next((name for name in self.protocols if name in PROTOCOLS_OF[family]), None)

    def in_protocol(self, protocol: str | None) -> "EngineSpec":
        """Returns a copy whose `options` include those for this protocol."""
        return self.with_options(self.options_for.get(protocol or "", {}))


BUILT_IN = EngineSpec("Pogon", (POGON,), ("uci", "usi"))
_OFFICIAL = EngineSpec("Stockfish (official)", (STOCKFISH,), ("uci",))
"""The add-on is listed so if the user has given the name Stockfish to another program."""
_ANALYSIS_ENGINES = {
    "chess": ("Stockfish", _OFFICIAL.name, "Pogon"),
    "shogi": ("YaneuraOu", "Fairy-Stockfish", "Pogon"),
}


class _Contents(NamedTuple):
    listed: dict[str, EngineSpec]
    own: dict[str, EngineSpec]
    problems: list[Message]


class EngineList:
    def __init__(self) -> None:
        self.path = config_folder() / "engines.yaml"
        self.on_change: list[Callable[[str, str], object]] = []
        """Each is called with an entry's old name and its new one, after that entry has been saved or removed."""

    @functools.cached_property
    def _contents(self) -> _Contents:
        """The files are read when they are first needed, which is after the board has been drawn."""
        built_in, own = YamlFile(shipped("engines.yaml")), EditedFile(self.path)
        listed = _read_entries(built_in, {})
        for name, command, protocols in _WELL_KNOWN:
            if _find_program(command.split()[0]):
                listed[name.lower()] = EngineSpec(name, tuple(command.split()), tuple(protocols.split()))
        return _Contents(listed, _read_entries(own, listed), built_in.problems + own.problems)

    @property
    def problems(self) -> list[Message]:
        return self._contents.problems

    def _by_name(self) -> dict[str, EngineSpec]:
        specs = self._contents.listed | self._contents.own
        if all(spec.command != _OFFICIAL.command for spec in specs.values()) and add_on_folder(STOCKFISH):
            specs.setdefault(_OFFICIAL.name.lower(), _OFFICIAL)
        return specs

    def all(self) -> list[EngineSpec]:
        return list(self._by_name().values())

    def installed(self, family: str) -> list[EngineSpec]:
        return [spec for spec in self.all() if spec.plays(family) and spec.arguments()]

    def named(self, name: str) -> EngineSpec | None:
        return self._by_name().get(name.strip().lower())

    def is_own(self, spec: EngineSpec) -> bool:
        return spec.name.lower() in self._contents.own

    def find(self, text: str, *, missing_ok: bool = False) -> EngineSpec:
        """Finds an engine by its name in any letter case, by its program's name, or by a path."""
        if spec := self.named(text):
            return spec
        if spec := next((one for one in self.all() if one.command == (text,)), None):
            return spec
        path = from_config(text, Path.cwd())
        if text and (is_path(text) or os.path.isfile(path)):  # noqa: PTH113 (Path's version raises on a long name)
            return EngineSpec(path.stem, (str(path),))
        if missing_ok or (text and _find_program(text)):
            return EngineSpec(text, (text,))
        names = ", ".join(one.name for one in self.all())
        raise PotezaError("There is no engine called “{name}”. Choose from: {names}.", name=excerpt(text), names=names)

    def strongest(self, family: str, preferred: str = "") -> EngineSpec:
        """The engine for hints and analysis."""
        candidates = (self.named(name) for name in (preferred, *_ANALYSIS_ENGINES[family]))
        return next((spec for spec in candidates if spec and spec.plays(family) and spec.arguments()), BUILT_IN)

    def save(self, spec: EngineSpec | None, old_name: str) -> None:
        """Puts `spec` in the place of the user's entry `old_name`, or with `None` removes that entry."""

        def change(data: dict[Any, Any]) -> None:
            entries = data["engines"] = data["engines"] if isinstance(data.get("engines"), list) else []
            names = [_name_of(entry) for entry in entries]
            place = names.index(old_name.lower()) if old_name.lower() in names else len(entries)
            old = entries.pop(place) if place < len(entries) else {}
            if spec:
                command = spec.command[0] if len(spec.command) == 1 else list(spec.command)
                new = asdict(spec) | {"command": command, "protocols": [*spec.protocols]}
                entries.insert(place, {key: value for key, value in (old | new).items() if value or key not in new})
            entries[:] = _each_text(entries, _relative)

        with locked(self.path):
            file = EditedFile(self.path)
            _read_entries(file, self._contents.listed)
            file.update(change)
        del self._contents
        for listener in self.on_change:
            listener(old_name, spec.name if spec else old_name)


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _each_text(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _absolute(text: str) -> str:
    if text.startswith(_OWN_FOLDER):
        return str(from_config("./" + text.removeprefix(_OWN_FOLDER)))
    return from_earlier_folder(text)


def _relative(text: str) -> str:
    stored = to_config(found := from_earlier_folder(text))
    return text if stored == found else _OWN_FOLDER + stored.removeprefix("./")


def _read_entries(file: YamlFile, listed: dict[str, EngineSpec]) -> dict[str, EngineSpec]:
    entries = file.data.get("engines") or []
    if "engine" in file.data:
        file.complain(("engine",), Message("unknown key; did you mean {key}?", key="engines"))
    if not isinstance(entries, list):
        file.complain(("engines",), Message("a list is needed here, each entry starting with “- name:”"))
        return {}
    entries = _each_text(entries, _absolute)
    specs = (_read_entry(file, ("engines", number), entry, listed) for number, entry in enumerate(entries))
    return {spec.name.lower(): spec for spec in specs if spec}


def _read_entry(file: YamlFile, key: Key, entry: object, listed: dict[str, EngineSpec]) -> EngineSpec | None:
    if not isinstance(entry, dict):
        file.complain(key, Message("lines of the form “key: value” are needed here"))
        return None
    readers: dict[str, Any] = {
        "name": values.text,
        "command": lambda value: tuple(values.texts(value)),
        "protocols": lambda value: tuple(map(values.one_of(*PROTOCOLS), values.texts(value))),
        "options": values.options,
        "options_for": _options_by_protocol,
        "folder": values.text,
        "start_seconds": values.seconds(1, MOST_START_SECONDS),
    }
    for unknown in (str(name) for name in entry if name not in readers):
        is_stray_option = "options" in entry and entry["options"] is None
        if meant := _close_key(unknown, readers) or (is_stray_option and f"options.{unknown}"):
            file.complain((*key, unknown), Message("unknown key; did you mean {key}?", key=meant))
    fields = {}
    for name, read in readers.items():
        try:
            if entry.get(name) not in (None, "", []):
                fields[name] = read(entry[name])
        except PotezaError as error:
            file.complain((*key, name), error.message)
    if "command" in fields:
        fields.setdefault("name", Path(fields["command"][0]).stem)
        spec = EngineSpec(**fields)
        return replace(spec, protocols=BUILT_IN.protocols) if spec.is_pogon else spec
    if known := listed.get(fields.get("name", "").lower()):
        return replace(known, **fields)
    file.complain((*key, "command"), Message("this key is missing"))
    return None


def _options_by_protocol(value: object) -> dict[str, dict[str, str]]:
    if not isinstance(value, dict):
        raise PotezaError("lines of the form “key: value” are needed here")
    return {values.one_of(*PROTOCOLS)(name): values.options(options or {}) for name, options in value.items()}


def _close_key(name: str, known: Iterable[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name.lower(), known, 1, cutoff=0.8)), None)


def _name_of(entry: object) -> str:
    """Returns an entry's name in lower case. An entry without a name is called after its program."""
    if not isinstance(entry, dict):
        return ""
    command = entry.get("command") or [""]
    return (
        str(entry.get("name") or Path(str(command[0] if isinstance(command, list) else command)).stem).strip().lower()
    )
