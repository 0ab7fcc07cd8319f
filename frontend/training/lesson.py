"""One moment of a guided review: the user tries first, as in a drill, and then the move is explained.

A lesson has a copy of the game's moves, so neither the tries nor the proofs alter the game.
"""

from PyQt6.QtCore import QTimer, pyqtSignal

from frontend.coach.arrows import arrows_at
from frontend.coach.reasons import Start
from frontend.drawing.scene import Shape
from frontend.evaluation.evaluator import Evaluator
from frontend.game.notes import NO_NOTES
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import mark
from frontend.play.driver import Actions, Permissions
from frontend.required import required
from frontend.study.player_ratings import User
from frontend.study.proofs import Proof, proofs_of
from frontend.study.story import Moment
from frontend.study.verdict_shapes import badge_of, verdict_shapes
from frontend.text.notation import Notation
from frontend.training.drill import Drill
from frontend.training.exercises import Exercise
from frontend.training.telling import Verdict

STEP_MS = 1000
"""How long each move of a proof is shown, and a right answer before its explanation."""


def _grow(game: Game, node: Node, line: list[Position]) -> list[Node]:
    nodes = []
    for position in line:
        nodes.append(node := game.add(node, position.move))
    return nodes


class Lesson(Drill):
    previous_wanted = pyqtSignal()
    left = pyqtSignal()
    """Emitted when the user wants to go back to the game."""

    tab_text = mark("Review")

    def __init__(
        self, game: Game, moment: Moment, exercise: Exercise, evaluator: Evaluator, notation: Notation
    ) -> None:
        super().__init__(exercise, evaluator, notation)
        self.reviewed, self.moment = game, moment
        self.user: User | None = None
        """The user's side and rating in the game, of which a verdict may speak."""
        self.proofs = proofs_of(moment.node)
        self.proof: Proof | None = None
        """The proof that the board is in, or that stepping forward leads into."""
        self.played: Node | None = None
        """This lesson's copy of the game's move. It is there from the moment that the explanation begins."""
        self.success: Verdict | None = None
        """What the user was told on finding a good move."""
        self._proof_nodes: dict[Start, list[Node]] = {}
        self._to_play: list[Node] = []
        self._stepping, self._dwelling = QTimer(self), QTimer(self)
        self._stepping.timeout.connect(self._play_on)
        self._dwelling.timeout.connect(self.explain)
        self.changed.connect(self._notice_the_end)
        self.document.cursor_moved.connect(self._stepping.stop)

    @property
    def is_explaining(self) -> bool:
        return self.played is not None

    @property
    def is_playing_a_proof(self) -> bool:
        return self._stepping.isActive()

    @property
    def permissions(self) -> Permissions:
        return Permissions(edit=False, engine_help=self.is_explaining)

    @property
    def head(self) -> Node:
        return self.nodes_of(self.proof)[-1] if self.proof else self.played or super().head

    @property
    def arrows(self) -> list[tuple[str, str]]:
        return [] if self.is_explaining else super().arrows

    @property
    def can_move(self) -> bool:
        return not self.is_explaining and super().can_move

    @property
    def marks(self) -> list[Shape]:
        """Returns the badge and the coach's arrows for the position on show."""
        node, cursor = self.moment.node, self.document.cursor
        if cursor is self.played:
            return verdict_shapes(node)
        if self.proof and (cursor in self.nodes_of(self.proof) or cursor is self.nodes_of(self.proof)[0].parent):
            return [Shape(*arrow) for arrow in arrows_at(self.proof.reasons, cursor.position)] or self._next_move()
        is_pointed_out = not self.is_explaining and (self.exercise.played, "R") in self.arrows and self.can_move
        arrows = [Shape(*span)] if (span := node.position.last_span()) else []
        return [badge] if is_pointed_out and (badge := badge_of(node, arrows)) else []

    def nodes_of(self, proof: Proof) -> list[Node]:
        return self._proof_nodes[proof.start]

    def actions(self) -> Actions:
        if self.is_explaining:
            return Actions()
        hints = {name: act for name, act in super().actions().handlers.items() if name == "play.hint"}
        return Actions(handlers={**hints, "training.answer": self.explain})

    def explain(self) -> None:
        """Ends the trying, and shows the game's move with its proofs."""
        self.close()
        self.success = self.telling.verdict if self.is_done else None
        *earlier, own = (node.position for node in self.moment.node.path())
        with self.document.one_change():
            with self.document.previewing(), self.document.edit() as game:
                before = [game.root, *_grow(game, game.root, earlier)][-1]
                for tried in before.children:
                    game.remove(tried)
                game.annotate(before, NO_NOTES)
                self.played = played = game.add(before, own.move)
                for proof in self.proofs:
                    origin = played if proof.start is Start.AFTER else before
                    self._proof_nodes[proof.start] = _grow(game, origin, proof.line)
            self.proof = self.proofs[0] if self.proofs else None
            self.document.go_to(played)
            self._set_prompt(None)

    def show_move(self, proof: Proof, ply: int) -> None:
        """Shows the position after a move of a proof, whose first move is 0."""
        self._go_along(proof, self.nodes_of(proof)[ply])

    def show_played(self) -> None:
        self._stepping.stop()
        self.document.go_to(required(self.played))
        self.changed.emit()

    def play_proof(self, proof: Proof) -> None:
        """Plays a proof from its start, a move at a time. Any step by the user stops it."""
        self._to_play = list(self.nodes_of(proof))
        start = required(self._to_play[0].parent)
        is_there = self.document.cursor is start
        with self.document.one_change():
            self._go_along(proof, start)
            self._play_on() if is_there else self._stepping.start(STEP_MS)

    def stop_proof(self) -> None:
        self._stepping.stop()
        self.changed.emit()

    def dismiss_prompt(self) -> None:
        self.left.emit()

    def close(self) -> None:
        super().close()
        self._stepping.stop()
        self._dwelling.stop()

    def _go_along(self, proof: Proof, node: Node) -> None:
        self.proof = proof
        with self.document.one_change():
            self.document.go_to(node)
            self.stop_proof()

    def _play_on(self) -> None:
        with self.document.one_change():
            self.document.go_to(self._to_play.pop(0))
            if self._to_play:
                self._stepping.start(STEP_MS)
        self.moved.emit(self.position)

    def _next_move(self) -> list[Shape]:
        """Points out the next move of a line for which the coach has no arrows."""
        nodes = self.nodes_of(required(self.proof))
        ply = next((ply for ply, node in enumerate(nodes) if node.parent is self.document.cursor), None)
        span = None if ply is None else nodes[ply].position.last_span()
        return [Shape(*span, "Y" if (ply or 0) % 2 else "G")] if span else []

    def _notice_the_end(self) -> None:
        if self.is_done and not (self.is_explaining or self._dwelling.isActive()):
            self._dwelling.start(STEP_MS)
