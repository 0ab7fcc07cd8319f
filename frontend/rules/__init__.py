"""One folder a game: its rules, notation and file formats."""

from frontend.game.rules import Rules

GAMES = ("chess", "chess960")


def rules_for(name: str) -> Rules:
    from frontend.rules.chess.rules import CHESS, CHESS960

    return {"chess": CHESS, "chess960": CHESS960}[name]
