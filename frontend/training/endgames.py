"""The endgames that are played out against the engine, in the order in which they are learnt.

Their sentences are model-written. `tests/benchmarks/endgames.py` verifies each goal, and that its moves are enough.
"""

from enum import Enum, auto
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.message import Message, mark
from frontend.rules import rules_for
from frontend.training.cards import Card, Kind


class Goal(Enum):
    MATE = auto()
    PROMOTE = auto()
    WIN_PAWN = auto()
    DRAW = auto()


class Endgame(NamedTuple):
    name: str
    """A card stores it, so it must never change."""
    group: str
    title: str
    fen: str
    """The user is to move."""
    goal: Goal
    moves: int
    """How many moves the user has, or has to hold out for."""
    lesson: str

    @property
    def start(self) -> Position:
        return rules_for("chess").read_position(f"{self.fen} - - 0 1")

    @property
    def task(self) -> Message:
        match self.goal:
            case Goal.MATE:
                return Message("Mate by move {number}.", number=self.moves)
            case Goal.PROMOTE:
                return Message("Promote safely by move {number}.", number=self.moves)
            case Goal.WIN_PAWN:
                return Message("Win the pawn by move {number}.", number=self.moves)
        return Message("Hold the draw until move {number}.", number=self.moves)

    def card(self) -> Card:
        return Card.of(Kind.ENDGAME, self.start, [], {"name": self.name})


_MATES, _PAWNS = mark("Basic mates"), mark("Pawn endings")
_ROOKS, _QUEENS = mark("Rook endings"), mark("Queen against pawn")
GROUPS = _MATES, _PAWNS, _ROOKS, _QUEENS

ENDGAMES = (
    Endgame(
        "two rooks", _MATES, mark("Mate with two rooks"),
        "8/8/8/4k3/8/8/8/R3K2R w", Goal.MATE, 12,
        mark(
            "One rook guards a rank, and the other checks on the next. So they climb like a ladder, and drive the "
            "king to the edge. When the king comes close to a rook, move that rook to the far side."
        ),
    ),
    Endgame(
        "outrun", _PAWNS, mark("Outrunning the king"),
        "8/8/8/8/8/6k1/P7/7K w", Goal.PROMOTE, 7,
        mark(
            "Draw a square from the pawn to its last rank. A king that cannot step into that square never catches the "
            "pawn. Remember that a pawn's first move can be a double step."
        ),
    ),
    Endgame(
        "queen", _MATES, mark("Mate with the queen"),
        "8/8/8/4k3/8/8/8/3QK3 w", Goal.MATE, 18,
        mark(
            "Keep the queen a knight's move from the king, and the king's room shrinks without a check. Once it is on "
            "the edge, leave it two squares, or it may be stalemated. Then bring your own king, and mate."
        ),
    ),
    Endgame(
        "square", _PAWNS, mark("The square of the pawn"),
        "8/8/8/8/1P6/6k1/8/7K b", Goal.DRAW, 8,
        mark(
            "The pawn's square reaches from b4 to f8. Step into it now, and stay inside as it shrinks. A king is as "
            "fast on a diagonal as on a straight line."
        ),
    ),
    Endgame(
        "rook", _MATES, mark("Mate with the rook"),
        "8/8/8/4k3/8/8/8/R3K3 w", Goal.MATE, 30,
        mark(
            "The rook fences the king in, and your king does the pushing. Check when the kings face each other, for "
            "then the other king has to give way. If they do not, make a waiting move with the rook."
        ),
    ),
    Endgame(
        "sixth rank", _PAWNS, mark("The king on the sixth rank"),
        "4k3/8/4K3/4P3/8/8/8/8 w", Goal.PROMOTE, 8,
        mark(
            "A king on the sixth rank in front of its pawn wins, unless that is a rook's pawn. Step aside, and let "
            "the pawn pass. It should reach the seventh rank without a check, or with your king guarding its last "
            "square."
        ),
    ),
    Endgame(
        "straight back", _PAWNS, mark("Defending in front of the pawn"),
        "8/8/4k3/4P3/4K3/8/8/8 b", Goal.DRAW, 15,
        mark(
            "Stay in front of the pawn, and when you must give way, go straight back. If the other king then steps up "
            "beside the pawn, face it. The pawn will reach the seventh rank with check, and the game ends in "
            "stalemate."
        ),
    ),
    Endgame(
        "opposition", _PAWNS, mark("The opposition"),
        "8/4k3/8/8/3KP3/8/8/8 w", Goal.PROMOTE, 12,
        mark(
            "When the kings face each other with one square between them, the side to move has to give way. Take this "
            "opposition in front of your pawn, and then walk past on the side that opens. The king goes first, and "
            "the pawn follows."
        ),
    ),
    Endgame(
        "keep opposition", _PAWNS, mark("Defending with the opposition"),
        "8/4k3/8/8/4K3/4P3/8/8 b", Goal.DRAW, 15,
        mark(
            "White wins if the king reaches d5, e5 or f5 while the pawn is on e3. Face that king, and follow it from "
            "side to side. When the pawn advances, stay in front of it."
        ),
    ),
    Endgame(
        "spare move", _PAWNS, mark("A spare pawn move"),
        "8/8/4k3/8/4K3/8/4P3/8 w", Goal.PROMOTE, 16,
        mark(
            "Black has the opposition, but a small step of your pawn hands the move back. Then the black king must "
            "let yours pass. Do not hurry with the pawn: keep your king ahead of it."
        ),
    ),
    Endgame(
        "rook's pawn", _PAWNS, mark("Defending against a rook's pawn"),
        "8/4k3/8/PK6/8/8/8/8 b", Goal.DRAW, 12,
        mark(
            "A rook's pawn cannot drive a king out of the corner. Run for c8. From there you either reach the corner, "
            "or shut the white king in on the edge, in front of its own pawn."
        ),
    ),
    Endgame(
        "rook's pawn wins", _PAWNS, mark("Winning with a rook's pawn"),
        "8/4k3/8/1K6/P7/8/8/8 w", Goal.PROMOTE, 9,
        mark(
            "A rook's pawn wins only if the other king is kept from the corner. Your king belongs on b7, where it "
            "guards the pawn's last three squares. Go there before you push."
        ),
    ),
    Endgame(
        "key squares", _PAWNS, mark("Key squares"),
        "5k2/8/8/8/1P6/8/8/3K4 w", Goal.PROMOTE, 18,
        mark(
            "This pawn promotes if your king reaches a6, b6 or c6, two ranks ahead of it. These are its key squares. "
            "Head for the one that is furthest from the other king, and leave the pawn where it is."
        ),
    ),
    Endgame(
        "knight's pawn", _PAWNS, mark("A knight's pawn and stalemate"),
        "6k1/8/5K2/6P1/8/8/8/8 w", Goal.PROMOTE, 8,
        mark(
            "Beside the corner, the defender hopes for stalemate. Pushing the pawn at once only draws. Put your king "
            "on a key square first, and before each pawn move see that Black still has a move."
        ),
    ),
    Endgame(
        "breakthrough", _PAWNS, mark("The breakthrough"),
        "7k/ppp5/8/PPP5/8/8/8/7K w", Goal.PROMOTE, 8,
        mark(
            "Your pawns are much nearer to promotion than Black's, and the black king is far away. Give up two of "
            "them to clear the way for the third. Begin in the middle."
        ),
    ),
    Endgame(
        "centre pawn", _QUEENS, mark("Queen against a centre pawn"),
        "8/K5Q1/8/8/8/8/3pk3/8 w", Goal.WIN_PAWN, 30,
        mark(
            "Come closer with checks and pins, until the king has to stand in front of its pawn. Each time it does, "
            "your own king gains a step. Repeat this until your king is there to help."
        ),
    ),
    Endgame(
        "outside passer", _PAWNS, mark("The outside passed pawn"),
        "8/8/1k4p1/2p2p1p/P1K2P1P/6P1/8/8 w", Goal.PROMOTE, 22,
        mark(
            "Your passed pawn is further from the other pawns than Black's. Give it up as a decoy. While the black "
            "king takes it, yours takes the c-pawn and is first to reach the other wing."
        ),
    ),
    Endgame(
        "rook cuts off", _ROOKS, mark("Rook against pawn: the barrier"),
        "K7/8/6k1/8/6p1/8/8/1R6 w", Goal.WIN_PAWN, 16,
        mark(
            "Your king is far away, so keep the other king from its pawn: put the rook on the fifth rank. If the pawn "
            "runs alone, attack it from the side and then from behind. If it waits, bring your king."
        ),
    ),
    Endgame(
        "philidor", _ROOKS, mark("Philidor's defence"),
        "4k3/7R/8/3KP3/8/8/8/r7 b", Goal.DRAW, 20,
        mark(
            "Hold the sixth rank with your rook, so that the white king cannot come forward. Once the pawn steps onto "
            "that rank, the king has no shelter ahead of it. Then take the rook far down the board, and check from "
            "behind."
        ),
    ),
    Endgame(
        "lucena", _ROOKS, mark("Lucena's bridge"),
        "1K1k4/1P6/8/8/8/8/r7/2R5 w", Goal.PROMOTE, 18,
        mark(
            "First check the black king one file further away. Then put your rook on the fourth rank, and walk your "
            "king out. When the checks have driven it to the fifth rank, the rook steps in between."
        ),
    ),
    Endgame(
        "king returns", _ROOKS, mark("Rook against pawn: the race"),
        "8/8/8/2K5/5kp1/8/8/R7 w", Goal.WIN_PAWN, 14,
        mark(
            "A rook alone cannot win a pawn that its king escorts. Hurry back with your own king, and check only when "
            "that gains time. King and rook must both reach the pawn's last square."
        ),
    ),
    Endgame(
        "shoulder", _ROOKS, mark("Pawn against rook: the shoulder"),
        "8/8/2K5/5k2/5p2/8/8/R7 b", Goal.DRAW, 12,
        mark(
            "You draw if White has to give the rook for your pawn. Use your king to keep the white king away, and "
            "only then push. Stay on the side from which that king is coming."
        ),
    ),
    Endgame(
        "two bishops", _MATES, mark("Mate with two bishops"),
        "8/8/8/4k3/8/8/8/2B1KB2 w", Goal.MATE, 35,
        mark(
            "Side by side, the bishops build a wall that the king cannot cross. Move the wall forward with your "
            "king's help, first to the edge and then to a corner. Your king stands a knight's move from that corner "
            "for the mate. Beware of stalemate."
        ),
    ),
    Endgame(
        "back rank", _ROOKS, mark("Waiting on the back rank"),
        "1r4k1/R7/6PK/8/8/8/8/8 b", Goal.DRAW, 15,
        mark(
            "Against a knight's pawn, it is enough to wait. Keep your king in front of the pawn and your rook on the "
            "back rank, where it prevents mate. White's rook has no room to attack from the other side."
        ),
    ),
    Endgame(
        "skewer", _ROOKS, mark("The rook in front of its pawn"),
        "R7/P4k2/8/8/8/8/r7/6K1 w", Goal.PROMOTE, 10,
        mark(
            "Your rook seems tied to the pawn, but the black king is safe only on g7 or h7. Swing the rook to the far "
            "corner. If Black takes the pawn, a check on the seventh rank wins the rook."
        ),
    ),
    Endgame(
        "bishop's pawn", _QUEENS, mark("A bishop's pawn holds"),
        "8/8/8/6K1/8/1Q6/2p5/1k6 b", Goal.DRAW, 12,
        mark(
            "Do not step in front of your pawn, for that gives the white king time to come closer. Go into the "
            "corner. If the queen then takes the pawn, you are stalemated."
        ),
    ),
    Endgame(
        "cut off", _ROOKS, mark("Cutting off the king"),
        "3r4/8/6k1/3P4/3K4/8/8/5R2 w", Goal.PROMOTE, 25,
        mark(
            "Your rook keeps the black king away from the pawn, so leave it on its file. Advance with king and pawn "
            "together, and walk towards the rook that checks you. At the end you may need Lucena's bridge."
        ),
    ),
    Endgame(
        "wrong bishop", _PAWNS, mark("The wrong bishop"),
        "8/8/4k3/8/6KP/8/8/5B2 b", Goal.DRAW, 15,
        mark(
            "This bishop can never attack h8, where the pawn would promote. Run to that corner with your king, and "
            "stay on it or beside it. White can stalemate you there, but cannot drive you out."
        ),
    ),
    Endgame(
        "reti", _PAWNS, mark("Réti's two aims"),
        "7K/8/k1P5/7p/8/8/8/8 w", Goal.DRAW, 10,
        mark(
            "Your king seems too late both to catch Black's pawn and to help its own. On the long diagonal it comes "
            "nearer to both at once. Whichever aim Black prevents, you reach the other."
        ),
    ),
    Endgame(
        "short side", _ROOKS, mark("The short side"),
        "4K3/4P1k1/8/8/8/8/r7/5R2 b", Goal.DRAW, 15,
        mark(
            "Your king is on the pawn's short side, which leaves the long side to your rook. Check from there, with "
            "three files between rook and pawn. If the white king walks up to the rook, attack the pawn that it has "
            "left."
        ),
    ),
    Endgame(
        "near king", _QUEENS, mark("Queen against a rook's pawn"),
        "7Q/8/8/K7/8/8/p7/1k6 w", Goal.MATE, 14,
        mark(
            "A rook's pawn usually draws by stalemate, but here your king is near. Bring the queen to the second rank "
            "with checks, and then approach with the king. Black may even promote: with your king on b3, the new "
            "queen cannot prevent mate."
        ),
    ),
    Endgame(
        "vancura", _ROOKS, mark("Vančura's defence"),
        "R7/6k1/P4r2/8/2K5/8/8/8 b", Goal.DRAW, 20,
        mark(
            "Attack the pawn from the side, which ties the white rook to it, and keep your king on g7 or h7. Whenever "
            "the white king guards the pawn, check it from the side. If the pawn goes to a7, put your rook behind it."
        ),
    ),
    Endgame(
        "wrong corner", _MATES, mark("Bishop and knight: the corner"),
        "7k/8/5K2/4NB2/8/8/8/8 w", Goal.MATE, 32,
        mark(
            "Mate can be forced only in a corner of the bishop's colour, so drive the king along the edge to a8. The "
            "knight goes in a W, by f7, e5, d7, c5 and b7, and guards the dark squares. The bishop guards the light "
            "ones, and makes the waiting moves."
        ),
    ),
    Endgame(
        "bishop and knight", _MATES, mark("Mate with bishop and knight"),
        "8/8/8/4k3/8/8/8/4KBN1 w", Goal.MATE, 50,
        mark(
            "Bring all three pieces to the centre, and push the king to the edge. It will run to a corner that your "
            "bishop cannot attack. From there, drive it to the next corner with the knight's W. The fifty-move rule "
            "leaves little time to spare."
        ),
    ),
)  # fmt: skip

ENDGAME_OF = {one.name: one for one in ENDGAMES}
