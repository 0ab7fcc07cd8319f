"""Describes puzzles in Lichess's columns with the model of people in this process, for fitting and measuring."""

import sys
from collections.abc import Iterable
from typing import Any

from frontend.evaluation.forecast import Question
from frontend.evaluation.forecaster import asked_for, forecasts_from
from frontend.pogon.people.forecasting import Forecasting
from frontend.rules import rules_for
from frontend.training.difficulty import Description, Solution, describe

Row = dict[str, str]


def describe_rows(rows: Iterable[Row]) -> list[Description]:
    """Reads only each row's position and moves."""
    forecasting = Forecasting(lambda remark: print(remark, file=sys.stderr))
    return [description_of(_solution(row["FEN"], row["Moves"].split()), forecasting) for row in rows]


def _solution(fen: str, moves: list[str]) -> Solution:
    return Solution(rules_for("chess").read_position(fen).after(moves[0]), moves[1:])


def description_of(solution: Solution, forecasting: Forecasting) -> Description:
    steps = describe(solution)
    answers: Any = None
    try:
        while True:
            questions = [one for one in steps.send(answers) if isinstance(one, Question)]
            answers = [forecasts_from(one, forecasting.answer(asked_for(one, is_patient=True))) for one in questions]
    except StopIteration as stop:
        description: Description = stop.value
        return description
