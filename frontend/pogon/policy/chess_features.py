"""What a chess player notices beyond the features that both games share, about each move and about the position."""

import chess

from frontend.game.rules import Gesture, Square
from frontend.pogon.policy.features import View, distance
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS

RATING_STEPS = range(1200, 2300, 100)
"""The network tells ratings apart by which of these they reach."""

_KING_ZONE = 2


def _target(moves: list[chess.Move], age: int) -> Square | None:
    """Returns the square that the last move went to, or with an age of 2, the move before it."""
    move = moves[-age] if len(moves) >= age else None
    return (move.to_square % 8, move.to_square // 8) if move else None


def rating_features(rating: int) -> list[str]:
    return [f"rating {step}" for step in RATING_STEPS if rating >= step - 50]


class ChessView(View):
    def __init__(self, board: chess.Board) -> None:
        position = ChessPosition(CHESS, board)
        super().__init__(position, _target(board.move_stack, 1))
        self._board, self._lead = board, position.material_lead(position.side)
        own_target = _target(board.move_stack, 2)
        self._own_target = own_target and self._turned(own_target)
        self._attackers: dict[Square, list[Square]] = {}
        self._pawns: dict[bool, list[Square]] = {True: [], False: []}
        self._uncovered: dict[Square, list[str]] = {}
        """For each piece of the mover, what its leaving would lay open to a bishop, rook or queen of either side."""
        self._blocks: dict[Square, str] = {}
        """For each square between an attacker and a piece in danger, that piece's letter."""
        for square, letter in self._letters.items():
            if letter == "p":
                self._pawns[square in self._own].append(square)
            if square not in self._own:
                for target in self._reach(letter, square, -1):
                    self._attackers.setdefault(target, []).append(square)
            for step in self._kinds[letter].slides:
                self._look_along(square, step)
        self._of_origin: dict[Square, list[str]] = {}

    def _look_along(self, slider: Square, step: Square) -> None:
        ray = [(slider[0] + step[0] * far, slider[1] + step[1] * far) for far in range(1, 8)]
        met = [square for square in ray if square in self._letters][:2]
        if not met or met[0] not in self._own:
            return
        is_own = slider in self._own
        if not is_own and met[0] in self._endangered:
            self._blocks |= dict.fromkeys(ray[: ray.index(met[0])], self._letters[met[0]])
        if met[1:] and is_own != (met[1] in self._own):
            line = f"{self._letters[slider]} on {self._letters[met[1]]}"
            text = f"opens {line}" if is_own else f"exposes {line} {not self._guards[met[1]]}"
            self._uncovered.setdefault(met[0], []).append(text)

    def _is_passed(self, square: Square) -> bool:
        return not any(abs(file - square[0]) <= 1 and rank > square[1] for file, rank in self._pawns[False])

    def _tension(self, square: Square, left: Square | None = None) -> str:
        """Returns the numbers of a square's guards and attackers, and the value of the cheapest attacker."""
        guards = sum(guard != left for guard in self._guards[square])
        return f"{min(guards, 3)} {min(len(self._attackers.get(square, ())), 3)} {self._cheapest_attacker.get(square)}"

    def _leaving(self, origin: Square) -> list[str]:
        """Returns the features that all moves of the piece on `origin` have."""
        letter = self._letters[origin]
        reach = self._reach(letter, origin, 1)
        found = [f"{letter} leaves {self._tension(origin)}", *self._uncovered.get(origin, ())]
        found.append(f"{letter} had moves {min(sum(square not in self._own for square in reach), 12) // 2}")
        found.append(f"{letter} from near own last move {distance(origin, self._own_target)}")
        if self._last_target in self._attackers.get(origin, ()):
            found.append(f"{letter} was just attacked")
        for square in reach:
            if square in self._own and square in self._attackers:
                is_needed = len(self._guards[square]) <= len(self._attackers[square])
                found.append(f"was guarding {self._letters[square]} {is_needed}")
        return found

    def _features(self, gesture: Gesture) -> list[str]:
        origin, target = self._turned(gesture.origin), self._turned(gesture.target)
        letter = self._letters[origin]
        if origin not in self._of_origin:
            self._of_origin[origin] = self._leaving(origin)
        found = [*super()._features(gesture), *self._of_origin[origin]]
        reach, king = self._reach(letter, target, 1, origin), self._kings.get(False)
        free = [square for square in reach if square not in self._own and self._cheapest_attacker.get(square) != 1]
        found += [
            f"{letter} enters {self._tension(target, origin)}",
            f"{letter} has moves {min(len(free), 12) // 2}",
            f"{letter} {origin[0]}{origin[1]} to {target[0]}{target[1]}",
            f"{letter} near own last move {distance(target, self._own_target)}",
            f"{letter} eyes the king's zone {min(sum(distance(square, king) < _KING_ZONE for square in free), 3)}",
            f"{letter} on a file with pawns {[any(x == target[0] for x, _ in one) for one in self._pawns.values()]}",
        ]
        if target in self._own:
            found.append(f"castles {target > origin}")
        if target in self._blocks:
            found.append(f"{letter} shields {self._blocks[target]}")
        if any(target in self._attackers[square] for square in self._endangered):
            found.append("takes an attacker")
        if letter == "p" and self._is_passed(target):
            found.append(f"passed pawn to {target[1]} {self._stage}")
        for square in reach:
            if square != origin and square in self._letters:
                if square not in self._own:
                    found.append(f"{letter} hits {self._letters[square]} {self._tension(square, origin)[:3]}")
                elif square in self._attackers:
                    found.append(f"supports {self._letters[square]} {self._tension(square, origin)[:3]}")
        for step in ((0, 1), (0, -1), (-1, 1), (1, 1)):
            if (square := (target[0] + step[0], target[1] + step[1])) in self._letters and square != origin:
                found.append(f"{letter} has at {step} {self._letters[square]} {square in self._own}")
        return found

    def position_features(self) -> list[str]:
        board, letters, last = self._board, self._letters, self._last_target
        found = [f"{'own' if at in self._own else 'their'} {letter} {at[0]}{at[1]}" for at, letter in letters.items()]
        found += [f"in danger {letters[square]}" for square in self._endangered]
        found += [f"stage {self._stage}", f"turn {min(self._turns, 40) // 2}", f"side {board.turn}"]
        found += [f"pieces {len(letters) // 2}", f"lead {max(-10, min(self._lead, 10))}"]
        found.append(f"quiet plies {min(board.halfmove_clock, 4)}")
        if last in letters and last:
            found.append(f"last move {letters[last]} {last[0]}{last[1]}")
            found.append(f"last move {letters[last]} {self._tension(last)[:3]} {board.halfmove_clock == 0}")
        if self._own_target in self._own and self._own_target:
            found.append(f"own last move {letters[self._own_target]} {self._own_target[0]}{self._own_target[1]}")
        elif self._own_target:
            found.append("own last move was taken")
        for colour in chess.COLORS:
            rights = board.has_kingside_castling_rights(colour), board.has_queenside_castling_rights(colour)
            found.append(f"may castle {colour == board.turn} {rights}")
        return found
