"""A match kept as a YAML file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frontend.config import values
from frontend.config.locks import locked
from frontend.config.paths import from_config, from_earlier_folder, to_config
from frontend.config.yaml_file import Key, YamlFile
from frontend.evaluation.forecast import OWN
from frontend.game.clock import TimeControl
from frontend.match.model_pin import MODELS, model_named
from frontend.match.spec import OPEN_ENDED, Adjudication, Entrant, MatchSpec
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.rules import GAMES, rules_for
from frontend.rules.formats import usual_format

Readers = dict[str, Callable[[Any], Any]]


def _bounds(value: object) -> tuple[float, ...]:
    words = values.texts(value) if isinstance(value, list) else values.text(value).split()
    if len(words) != 2:
        raise PotezaError("two numbers are needed here")
    return tuple(map(values.number(-1000, 1000), words))


TERMS: Readers = {
    "tc": lambda value: TimeControl.parse(values.in_seconds(value)),
    "depth": values.whole(1, 999),
    "nodes": values.whole(1, 10**15),
    "movetime": values.seconds(0.001, 86_400),
}
ADJUDICATION: Readers = {
    "win_score": values.whole(1, 100_000),
    "draw_score": values.whole(0, 1000),
    "max_moves": values.whole(1, 100_000),
    "syzygy": values.text,
}
MATCH: Readers = {
    "games": values.whole(1, 10**7),
    "out": values.text,
    "openings": values.text,
    "gauntlet": values.switch,
    "game": values.one_of(*GAMES),
    "seed": values.whole(0, 2**32),
    "concurrency": values.whole(1, 1024),
    "sprt": _bounds,
}
_PINS: Readers = {"pogon_model": lambda value: model_named(values.one_of(*map(str.lower, MODELS))(value))}
_ENTRANT: Readers = {"engine": values.text, "name": values.text, "options": values.options, **TERMS}


def entrant_from(fields: dict[str, Any]) -> Entrant:
    limit = Limit(fields.get("depth"), fields.get("movetime"), fields.get("nodes"))
    return Entrant(fields["engine"], fields.get("name", ""), fields.get("options", {}), limit, fields.get("tc"))


def _section(file: YamlFile, key: Key, data: object, readers: Readers, others: tuple[str, ...] = ()) -> dict[str, Any]:
    """Reads one mapping. An unknown key is an error, because a misspelt limit would spoil hours of games."""
    if not isinstance(data, dict):
        file.complain(key, Message("lines of the form “key: value” are needed here"))
        return {}
    fields = {}
    for name, value in data.items():
        try:
            if name not in readers and name not in others:
                raise PotezaError("unknown key; choose from: {names}", names=", ".join([*readers, *others]))
            if name in readers and value is not None:
                fields[name] = readers[name](value)
        except PotezaError as error:
            file.complain((*key, str(name)), error.message)
    return fields


def _located(text: str, folder: Path) -> Path:
    return Path(os.path.normpath(from_config(from_earlier_folder(text), folder)))


def _as_stored(path: Path | str, folder: Path) -> str:
    """Makes a path relative to the match file's folder if both lie in the user's folder, so that a copy of it works."""
    if to_config(path) == str(path) or to_config(folder) == str(folder):
        return str(path)
    relative = Path(os.path.relpath(path, folder)).as_posix()
    return relative if "/" in relative else f"./{relative}"


def load_match(path: Path) -> MatchSpec:
    """Relative paths in the file start from the file's folder."""
    file, folder = YamlFile(path, required=True), path.absolute().parent
    fields = _section(file, (), file.data, MATCH | TERMS | _PINS, ("version", "engines", "adjudication"))
    adjudication = file.data.get("adjudication")
    is_off = not adjudication or values.as_yaml_reads(adjudication) == "false"
    rules = _section(file, ("adjudication",), {} if is_off else adjudication, ADJUDICATION)
    shared = {name: fields.pop(name) for name in TERMS if name in fields}
    entries, entrants = file.data.get("engines"), []
    if not isinstance(entries, list) or len(entries) < 2:
        file.complain(("engines",), Message("A match needs at least two engines."))
    for number, entry in enumerate(entries if isinstance(entries, list) else []):
        own = _section(file, ("engines", number), {"engine": entry} if isinstance(entry, str) else entry, _ENTRANT)
        if "engine" not in own:
            file.complain(("engines", number, "engine"), Message("this key is missing"))
            continue
        if "/" in own["engine"] or os.sep in own["engine"]:
            own["engine"] = str(_located(own["engine"], folder))
        entrants.append(entrant_from(own if own.keys() & TERMS.keys() else shared | own))
    if not file.problems and "games" not in fields and "sprt" not in fields:
        file.complain(("games",), Message("this key is missing"))
    fields.setdefault("games", OPEN_ENDED)
    fields.setdefault("pogon_model", OWN)
    if file.problems:
        raise PotezaError("{problem}", problem=file.problems[0])
    suffix = usual_format(rules_for(fields.get("game", GAMES[0]))).suffixes[0]
    fields["out"] = _located(fields.get("out") or path.stem + suffix, folder)
    if "openings" in fields:
        fields["openings"] = _located(fields["openings"], folder)
    if "syzygy" in rules:
        rules["syzygy"] = os.pathsep.join(str(_located(one, folder)) for one in rules["syzygy"].split(os.pathsep))
    return MatchSpec(tuple(entrants), adjudication=Adjudication(**rules), **fields)


def save_match(spec: MatchSpec, path: Path) -> None:
    folder = path.absolute().parent
    syzygy = os.pathsep.join(_as_stored(one, folder) for one in (spec.adjudication.syzygy or "").split(os.pathsep))

    def beside(other: Path | None) -> str | None:
        if other is None:
            return None
        return other.name if other.absolute().parent == folder else _as_stored(other.absolute(), folder)

    def given(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value not in (None, "", {})}

    def change(data: dict[Any, Any]) -> None:
        for name in (*MATCH, *TERMS, "adjudication"):
            data.pop(name, None)
        data["engines"] = [
            given({"engine": _as_stored(one.engine, folder), "name": one.name, "options": one.options, **one.terms()})
            for one in spec.entrants
        ]
        fields = {name: getattr(spec, name) for name in MATCH | _PINS} | {
            "out": beside(spec.out),
            "openings": beside(spec.openings),
        }
        adjudication = given(spec.adjudication._asdict() | {"syzygy": syzygy})
        data.update(given(fields | {"sprt": spec.sprt and list(spec.sprt), "adjudication": adjudication}))

    with locked(path):
        YamlFile(path).update(change)
