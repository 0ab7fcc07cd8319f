"""Hand-written YAML files. Reading goes on past mistakes and reports each. A save backs up what it would lose."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from frontend.config.atomic import unused_name, write_file
from frontend.config.values import Unquoted
from frontend.encoding import detect_encoding
from frontend.message import Message, PotezaError, at_line, excerpt, unreadable

MAX_BYTES = 256 * 1024
MAX_NESTING = 20
MAX_VALUES = 20_000
FORMAT_VERSION = 1
_MAX_BAD_LINES = 10

Key = tuple[str | int, ...]


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves every value as text, since only its key tells what it is. YAML makes `Off` false and `010` eight."""


class _SlowLoader(yaml.SafeLoader):
    """Unlike the compiled one, it reads the escapes with which a file's name that is not Unicode has been saved."""


def _loader_for(text: str) -> Any:
    return _SlowLoader if "\\uDC" in text else _Loader


class _Dumper(yaml.SafeDumper):
    def represent_unquoted(self, text: Unquoted) -> yaml.ScalarNode:
        return self.represent_scalar(self.resolve(yaml.ScalarNode, text, (True, False)), str(text))


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: Unquoted(loader.construct_scalar(node)))
_Loader.add_constructor(  # A name or an option may well be Null.
    "tag:yaml.org,2002:null", lambda loader, node: Unquoted(node.value) if node.value.startswith("N") else None
)
_SlowLoader.yaml_constructors = _Loader.yaml_constructors
_Dumper.add_representer(Unquoted, _Dumper.represent_unquoted)

_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_TIDYING = [
    (re.compile(r"(?m)^(?:```\w*|--- *| *//.*)$"), ""),  # pasted from a web page, or a comment in JSON
    (re.compile(r"(?<=[:,-])[\t\u00a0]+|[\t\u00a0]+$", re.MULTILINE), " "),
    (re.compile(r"(?m)^( *(?:- +)?[a-z_]{2,}):(?=[^\s:/\\])"), r"\1: "),
    (re.compile(r"(?m)(: +|- +|\[|, *)[“„‘]([^\"“”’\n]*)[”“’](?= *(?:$|[,\]}#]))"), r'\1"\2"'),
    # Unquoted, "#eed9b6" would be a comment.
    (re.compile(r"(?i)(square *: +)(#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3}))(?=[\s,}]|$)"), r'\1"\2"'),
    # Backslashes in a Windows path are not escapes.
    (re.compile(r"\"([A-Za-z]:(?:\\[^\\\"'\n]+)+)\""), r"'\1'"),
]
_COMMENT = re.compile(r"(?m)(^|\s)#")


def read_text(path: Path) -> str:
    """A small text file in whatever encoding an editor saved it."""
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise PotezaError("{file} is not an ordinary file.", file=path)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > MAX_BYTES:
        raise PotezaError("{file} is larger than the limit of {limit} KB.", file=path, limit=MAX_BYTES // 1024)
    text = data.decode(detect_encoding(data, path), "replace")
    return _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


class YamlFile:
    """The mapping in a file, the line of each key, and the problems found so far."""

    own_comments: re.Pattern[str] | None = None
    """Matches the comments that each save writes anew, which therefore cannot be lost."""

    def __init__(self, path: Path, *, required: bool = False) -> None:
        self.path = path
        self.data: dict[Any, Any] = {}
        self.problems: list[Message] = []
        self._lines: dict[Key, int] = {}
        self._text = ""
        try:
            if required or path.exists():
                self._load()
        except PotezaError as error:
            self.problems.append(error.message)
        except OSError as error:
            self.problems.append(unreadable(path, error).message)
        version = self.data.get("version", FORMAT_VERSION)
        if str(version) != str(FORMAT_VERSION):
            self.complain(("version",), Message("this Poteza knows version {known} only", known=FORMAT_VERSION))

    def complain(self, key: Key, problem: Message) -> None:
        line = next((self._lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in self._lines), 1)
        name = excerpt(".".join(part for part in key if isinstance(part, str)))
        self.problems.append(at_line(self.path, line, as_sentence(name, problem)))

    def update(self, change: Callable[[dict[Any, Any]], None], *, keep_copy: bool = False) -> Path | None:
        """Saves a change. If writing would lose a mistake or a comment, returns where the old file was kept."""
        copy = None
        if (keep_copy or self.problems or self._has_comments()) and self.path.exists():
            copy = unused_name(self.path.parent, self.path.name, ".bak")
            try:
                write_file(copy, self.path.read_bytes())
            except OSError as error:
                raise unreadable(self.path, error) from error
        self.data = {"version": FORMAT_VERSION} | self.data
        change(self.data)
        write_file(self.path, self.written())
        return copy

    def written(self) -> str:
        """Returns the text that a save would write."""
        return yaml.dump(self.data, Dumper=_Dumper, allow_unicode=True, sort_keys=False)

    def _has_comments(self) -> bool:
        text = self.own_comments.sub("", self._text) if self.own_comments else self._text
        return bool(_COMMENT.search(re.sub(r"'[^'\n]*'|\"[^\"\n]*\"", "", text)))

    def _load(self) -> None:
        text = _indented_with_spaces(read_text(self.path))
        for pattern, replacement in _TIDYING:
            text = pattern.sub(replacement, text)
        self._text = text
        lines = text.split("\n")
        for _ in range(_MAX_BAD_LINES):
            try:
                return self._parse("\n".join(lines))
            except yaml.YAMLError as error:
                bad = self._faulty_line(lines, error)
                problem = Message("“{text}” is not valid YAML.", text=excerpt(lines[bad]))
                self.problems.append(at_line(self.path, bad + 1, problem))
                lines[bad] = ""
        return None

    def _faulty_line(self, lines: list[str], error: yaml.YAMLError) -> int:
        """Returns the index of the line whose removal lets the parser get furthest.

        The error's own position is unreliable, because YAML notices an open quote or a wrong indent only later.
        """

        def first_error_line(without: int) -> int:
            try:
                self._check_size("\n".join([*lines[:without], "", *lines[without + 1 :]]))
            except yaml.YAMLError as later:
                return max(_marked_lines(later), default=0)
            return len(lines) + 1

        marked = _marked_lines(error)
        filled = [number for number, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
        before = [number for number in filled if number <= max(marked, default=0)]
        candidates = [number for number in marked if number in filled] + before[:-4:-1]
        if isinstance(error, yaml.parser.ParserError) and "block" in (error.context or ""):
            candidates = before[:-4:-1]  # the other mark is only the start of the enclosing block
        return max(candidates, key=first_error_line, default=0)

    def _parse(self, text: str) -> None:
        self._check_size(text)
        loader = _loader_for(text)(text)
        root = loader.get_single_node()
        if root is None:
            return
        if not isinstance(root, yaml.MappingNode):
            raise PotezaError("{file} should hold lines of the form “key: value”.", file=self.path)
        self._lines.clear()
        repeated = list(self._index(root, ()))
        self.data = loader.construct_document(root)
        for key in repeated:
            self.complain(key, Message("this key is given twice; the last one counts"))

    def _check_size(self, text: str) -> None:
        """Checks the size limits on the event stream, because building the tree recurses and aliases multiply it."""
        sizes: dict[str | None, int] = {}
        open_collections: list[tuple[str | None, int]] = []
        values = 0
        for event in yaml.parse(text, _loader_for(text)):
            values += 1
            if isinstance(event, yaml.CollectionStartEvent):
                open_collections.append((event.anchor, values))
                sizes[event.anchor] = MAX_VALUES  # An alias inside its own collection would expand forever.
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = open_collections.pop()
                sizes[anchor] = values - start
            elif isinstance(event, yaml.AliasEvent):
                values += sizes.get(event.anchor, 0)
            if len(open_collections) > MAX_NESTING or values > MAX_VALUES:
                raise PotezaError(
                    "{file} is nested deeper than {depth} levels or holds more than {count} values.",
                    file=self.path,
                    depth=MAX_NESTING,
                    count=MAX_VALUES,
                )

    def _index(self, node: yaml.Node, key: Key) -> Iterator[Key]:
        """Notes the line of each key, and yields those that are given twice."""
        if isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                inner = (*key, str(name.value))
                if inner in self._lines:
                    yield inner
                self._lines[inner] = name.start_mark.line + 1
                yield from self._index(value, inner)
        elif isinstance(node, yaml.SequenceNode):
            for number, value in enumerate(node.value):
                self._lines[(*key, number)] = value.start_mark.line + 1
                yield from self._index(value, (*key, number))


def _indented_with_spaces(text: str) -> str:
    """A tab stands for one step of the indent that the rest of the file uses."""
    steps = re.findall(r"(?m)^ +(?=\S)", text) if "\t" in text else []
    step = 2 if re.search(r"(?m)^\t+- ", text) and steps else min(map(len, steps), default=4)
    return re.sub(r"(?m)^[ \t\u00a0]+", lambda found: found[0].replace("\u00a0", " ").expandtabs(step), text)


def as_sentence(key: str, problem: Message) -> Message:
    if problem.template.endswith((".", "?")):
        return Message("{key}: {problem}", key=key, problem=problem)
    return Message("{key}: {problem}.", key=key, problem=problem)


def _marked_lines(error: yaml.YAMLError) -> list[int]:
    marks = (getattr(error, name, None) for name in ("context_mark", "problem_mark"))
    return [mark.line for mark in marks if mark is not None]
