"""An engine's line in sentences, for a user who cannot see it."""

from frontend.config.i18n import tr
from frontend.text.numbers import mate_length, score_text
from frontend.text.speech import spoken
from frontend.ui.engine_lines.search_model import SearchModel

_SPOKEN_PLIES = 3


def line_speech(search: SearchModel, row: int) -> str:
    """Tells a line's rank, score, first moves and depth."""
    score, position, sentences = search.score(row), search.position, [tr("Line {rank}.", rank=search.rank(row))]
    if score and position and score.mate:
        winner = tr(position.rules.side_names[score.value < 0])
        if score.is_mate_of_unknown_length:
            sentences.append(tr("{side} has a forced mate.", side=winner))
        else:
            sentences.append(tr("{side} mates in {count}.", side=winner, count=mate_length(score, position)))
    elif score and position:
        sentences.append(tr("Score {score}.", score=score_text(score, position).lstrip("≤≥")))
    sentences += map(spoken, search.line(row)[:_SPOKEN_PLIES])
    if depth := search.text(row, "depth"):
        sentences.append(tr("Depth {depth}.", depth=depth))
    return " ".join(sentences)
