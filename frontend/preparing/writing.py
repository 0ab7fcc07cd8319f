"""Reports as a file: a PDF, a web page or a tree of variations."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from frontend.config.atomic import write_file
from frontend.config.settings import Settings
from frontend.game_specs import FAMILIES
from frontend.message import Message, PotezaError
from frontend.preparing.file_kinds import require_known_kind
from frontend.preparing.tree import ANNOTATOR, tree_of
from frontend.preparing.wording import Wording
from frontend.rules.files import family_of_file, open_source
from frontend.rules.formats import usual_format


def write_reports(
    wordings: Sequence[Wording], filter_text: str, path: Path, settings: Settings, warn: Callable[[Message], object]
) -> Iterator[None]:
    """Writes the kind of file that the name asks for. It yields often, so that a window can draw meanwhile."""
    if not family_of_file(path, ""):
        from frontend.preparing.printing import blocks_of
        from frontend.study.handout.export import write_blocks

        yield from write_blocks(blocks_of(wordings, filter_text), path, settings, warn)
        return
    rules, texts = wordings[0].rules, []
    written_as = usual_format(rules)
    for wording in wordings:
        tree = tree_of(wording, filter_text)
        yield
        texts.append(written_as.write(tree))
        yield
    write_file(path, written_as.separator.join(texts))


def require_fitting(wordings: Sequence[Wording], path: Path) -> None:
    """Raises a `PotezaError` unless the name is that of a handout, or of a file for this family of games."""
    require_known_kind(path)
    for family in (one.rules.family for one in wordings if family_of_file(path, "") not in ("", one.rules.family)):
        suffix = FAMILIES[family].suffixes[0]
        raise PotezaError(
            "{file} cannot hold these lines. Give it a name that ends in {suffix}.", file=path, suffix=suffix
        )


def require_replaceable(path: Path) -> None:
    """Raises a `PotezaError` if the file has any game but a report. A player's games often go by that player's name."""
    if family_of_file(path, "") and os.path.isfile(path):  # noqa: PTH113 (it raises no error for a closed folder)
        source = open_source(path)
        found = (source.tags_of(*span) for span in source.spans())
        if any(tags is not None and tags.get("Annotator") != ANNOTATOR for tags in found):
            raise PotezaError("{file} holds games, which would be lost. Give the report another name.", file=path)
