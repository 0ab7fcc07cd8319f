"""Deep analysis: engines grow a tree of the best lines from a position, one search for each position in it."""

from typing import NamedTuple

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation, legal_moves
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Priority
from frontend.evaluation.steps import Steps, evaluate, shortened, together
from frontend.game.rules import NULL_MOVE
from frontend.game.score import Score
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError, mark
from frontend.protocols.messages import Limit, Request
from frontend.study.deep_tree import Branch, Value


class Plan(NamedTuple):
    limit: Limit
    """The limit of each position's search."""
    lines: int
    """How many candidate moves each position gets."""
    positions: int
    """How many more positions are to be searched."""


class DeepAnalysis(Job):
    """It adds to the tree at `root`, which is whole and backed up at any moment, however the job ends."""

    def __init__(self, evaluator: Evaluator, root: Branch, plan: Plan, engine: EngineSpec | None = None) -> None:
        """The work begins from the event loop. It raises a `PotezaError` while help is banned."""
        super().__init__(None)
        self.root, self.plan = root, plan
        self.searched = 0
        self.tries_each_move = False
        """Whether the engine gives only one line, so that the other candidates are found by trying every move."""
        self._evaluator = evaluator
        self.inquiry = evaluator.start(
            self._grow(), mark("Deep analysis"), self._succeed, self._fail_or_cancel, Priority.SOON, engine
        )
        self._begin()

    def _grow(self) -> Steps[None]:
        root, plan = self.root, self.plan
        if not root.is_searched:
            yield from self._search(root)
        # The move that the game continues with is a candidate too, so that it can be compared with the best.
        if root.played != NULL_MOVE and (played := root.waiting.get(root.played or "")):
            yield from self._rate(played, Request(played.position, plan.limit, lines=plan.lines))
            if played.value:
                root.adopt(played)
                root.back_up()
        while batch := root.most_urgent(max(0, min(plan.positions - self.searched, self._evaluator.most_engines))):
            yield from together({branch: self._search(branch) for branch in batch})

    def _search(self, branch: Branch) -> Steps[None]:
        """Finds a position's candidates. They join the tree all at once, so a stop leaves no position half done."""
        position, plan = branch.position, self.plan
        found = yield from evaluate(Request(position, plan.limit, lines=plan.lines))
        candidates = _candidates(branch, found)
        others = [move for move in legal_moves(position) if move not in candidates]
        is_mating = bool(found.lines) and found.lines[0].score.mate and found.lines[0].score.value > 0
        if len(found.lines) <= 1 and len(candidates) < plan.lines and others and not is_mating:
            self.tries_each_move |= bool(candidates)
            candidates |= yield from self._best_of(branch, others, plan.lines - len(candidates))
        if not (candidates or branch.value):
            raise PotezaError("{engine} gives no scores. Choose another engine for analysis.", engine=found.engine)
        for child in candidates.values():
            branch.adopt(child)
        branch.is_searched = True
        branch.back_up()
        self.searched += 1
        text = Message("{done} of {total} positions", done=self.searched, total=plan.positions)
        self._report(Progress(text, self.searched / plan.positions))

    def _best_of(self, branch: Branch, moves: list[str], count: int) -> Steps[dict[str, Branch]]:
        """Tries each move briefly, and then searches the best few in full."""
        plan, tried = self.plan, [Branch(branch.position.after(move), branch) for move in moves]
        yield from together({one: self._rate(one, Request(one.position, shortened(plan.limit))) for one in tried})
        best = sorted((one for one in tried if one.value), key=lambda one: -one.worth)[:count]
        chosen = [branch.branch_for(one.position.move) for one in best]
        yield from together(
            {one: self._rate(one, Request(one.position, plan.limit, lines=plan.lines)) for one in chosen}
        )
        return {one.position.move: one for one in chosen if one.value}

    def _rate(self, branch: Branch, request: Request) -> Steps[None]:
        """Gives a position the value of its own search, unless it has a better founded one."""
        if not (branch.outcome or branch.children):
            found = yield from evaluate(request)
            if score := found.score:
                branch.value = Value(Score(score.value, score.mate), found.depth, found.engine)

    def _stop_work(self) -> None:
        self.inquiry.cancel()


def _candidates(branch: Branch, found: Evaluation) -> dict[str, Branch]:
    """Returns the branches of the lines' first moves, each with a value."""
    side, candidates = branch.position.side, dict[str, Branch]()
    for line in found.lines:
        move = branch.position.legal_move(line.moves[0]) if line.moves else found.move
        if move and move not in candidates:
            candidates[move] = child = branch.branch_for(move)
            if not (child.outcome or child.children):
                score = Score(line.score.value, line.score.mate).seen_by(side).after_move_by(side)
                child.value = Value(score, line.depth, found.engine)
    return candidates
