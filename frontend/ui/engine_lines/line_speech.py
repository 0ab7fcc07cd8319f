"""An engine's line in sentences, for a user who cannot see it."""

from frontend.config.i18n import tr
from frontend.text.speech import score_sentence, spoken
from frontend.ui.engine_lines.odds_bar import odds_text
from frontend.ui.engine_lines.search_model import SearchModel

_SPOKEN_PLIES = 3


def line_speech(search: SearchModel, row: int) -> str:
    """Tells a line's rank, score, first moves and depth."""
    score, position, sentences = search.score(row), search.position, [tr("Line {rank}.", rank=search.rank(row))]
    if score and position:
        sentences.append(score_sentence(score, position))
    sentences += map(spoken, search.line(row)[:_SPOKEN_PLIES])
    if position and (odds := search.odds(row)):
        sentences.append(f"{odds_text(odds, position.rules)}.")
    if depth := search.text(row, "depth"):
        sentences.append(tr("Depth {depth}.", depth=depth))
    return " ".join(sentences)
