"""Reading one game."""

import re

from frontend.game.files import MOST_REPORTS, Reading
from frontend.game.notes import Notes
from frontend.game.outcome import UNFINISHED
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.chess.pgn.markup import OPENING_MARKUP
from frontend.rules.chess.pgn.movetext import MovetextReader, tidy_comment
from frontend.rules.chess.pgn.tags import RESULT, find_tags, read_tags, standard_result
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS, CHESS960, ChessRules
from frontend.rules.text_file import clean_text

_MOVES = re.compile(
    rf"(?m)(?:^|{OPENING_MARKUP})"
    r"(?=[ \t]*+(?:\{[^{}]*\}\s*){0,9}(?:\d{1,4}[ .…)]*\s*)?"
    r"(?:[A-Z♔-♟]?[a-h]?[1-8]?[-x:]?[a-h][1-8]|[O0]-[O0])(?![^\W_]{3}))"
)
_FEN_LINE = re.compile(r"(?<!\S)(?:[pnbrqkPNBRQK1-8]{1,8}/){7}.*")
# The names of variants, in lower case and without punctuation or the word "chess".
_STANDARD_VARIANTS = (
    "", "standard", "regular", "normal", "ordinary", "classic", "classical", "orthodox", "western", "none",
    "fromposition", "setup", "odds", "thematic",
)  # fmt: skip
_SHUFFLED_VARIANTS = (
    "960",
    "fischer",
    "fischerandom",
    "fischerrandom",
    "fischerrandom960",
    "frc",
    "wildfr",
    "freestyle",
)
# The letters for K, Q, R, B and N in German and Slovene, French, Spanish and Italian, Dutch, Czech, Polish, Hungarian.
_FOREIGN_LETTERS = ("KDTLS", "RDTFC", "RDTAC", "KDTLP", "KDVSJ", "KHWGS", "KVBFH")


def read_game(text: str) -> Reading:
    """Positions in the result are line numbers within `text`, counted from 0."""
    text = clean_text(text)
    damage: list[tuple[int, Message]] = []
    start = find_tags(text)
    if start is None:
        moves = _MOVES.search(text)
        if not moves:
            return Reading(None, is_game=False)
        tags, comments, position = {}, [], moves.end()  # type: ignore[var-annotated]
        above = text[:position]
        if fen := _FEN_LINE.search(above):
            tags, above = {"FEN": fen[0]}, above.replace(fen[0], "")
    else:
        tags, comments, position = read_tags(text, start, lambda at, problem: damage.append((at, problem)))
        above = text[:start]
    comments = [tidy_comment("".join(found)) for found in re.findall(r"\{([^{}]*)\}|^;(.*)", above, re.M)] + comments
    skipped = [re.sub(r"(?m)\{[^{}]*\}|^[;%].*", "", above).strip()]

    game = None
    try:
        game, reader = _read_moves(start_position(tags), tags, text, position)
    except PotezaError as error:
        damage.append((max(text.find("[FEN"), text.find("[Variant"), start or 0), error.message))
    else:
        damage += reader.damage + _settle_result(game, reader)
        skipped.append(reader.trailer)
        if comments := [comment for comment in comments if comment]:
            game.root.notes = Notes((*comments, *game.root.notes.comments))
        if damage and not reader.result and not text[position:].strip():
            game = None  # There is only an incomplete tag section.
    lines = tuple((text.count("\n", 0, at), problem) for at, problem in damage[:MOST_REPORTS])
    return Reading(game, lines, tuple(filter(None, skipped)))


def rules_of_variant(name: str) -> ChessRules | None:
    variant = re.sub(r"[\W_]|chess", "", name.lower())
    return CHESS960 if variant in _SHUFFLED_VARIANTS else CHESS if variant in _STANDARD_VARIANTS else None


def start_position(tags: dict[str, str]) -> ChessPosition:
    """Takes FEN and SetUp out of the tags."""
    if (rules := rules_of_variant(tags.get("Variant", ""))) is None:
        raise PotezaError("the variant “{name}” is not supported.", name=excerpt(tags["Variant"]))
    fen = tags.pop("FEN", "")
    tags.pop("SetUp", None)
    if fen in ("", "?"):
        return CHESS.start() if rules is CHESS else rules.read_position(CHESS.start().fen())
    return rules.read_position(fen)


def _read_moves(start: ChessPosition, tags: dict[str, str], text: str, position: int) -> tuple[Game, MovetextReader]:
    def attempt(letters: str = "") -> tuple[Game, MovetextReader]:
        game = Game(start, tags)
        mapping = dict.fromkeys("QRBN", "") | dict(zip(letters, "KQRBN", strict=True)) if letters else None
        reader = MovetextReader(game.root, text, mapping)
        reader.read(position)
        return game, reader

    game, reader = attempt()
    if re.fullmatch(r"[A-Z][a-h]?[1-8]?[-x:]?[a-h][1-8].*|[a-h].*[18]=?[A-Z].?", reader.failed_word):
        # Another language's letters are accepted only if the whole game then reads, and in one way only.
        clean = [one for one in map(attempt, _FOREIGN_LETTERS) if not one[1].damage]
        if len({_moves(one.root) for one, _ in clean}) == 1:
            return clean[0]
    return game, reader


def _moves(root: Node) -> tuple[str, ...]:
    return tuple(node.position.move for node in root.descendants())


def _settle_result(game: Game, reader: MovetextReader) -> list[tuple[int, Message]]:
    written = game.tags["Result"]
    tagged, final = standard_result(written), reader.result or UNFINISHED
    game.tags["Result"] = tagged if tagged and tagged != UNFINISHED else final
    if tagged is None and not re.fullmatch(RESULT, written):
        game.tags.setdefault("ResultText", written)  # such as "0-0" for a double forfeit
    elif final not in (UNFINISHED, game.tags["Result"]):
        problem = Message("the result {final} contradicts the Result tag, {tagged}.", final=final, tagged=tagged)
        return [(reader.result_at, problem)]
    return []
