"""The tactical patterns of a line that wins material or mates.

The winner makes the plies with even places. A pattern counts only if the line cashes in on it.
"""

from collections.abc import Iterator, Sequence

from frontend.coach.mates import mate_patterns, mate_threat
from frontend.coach.plies import Ply, fate, last_ply, levels_of, plies_of
from frontend.coach.reasons import Motif, Pattern
from frontend.coach.scene import Piece, Scene, between, direction
from frontend.game.rules import Square

Plies = Sequence[Ply]
# A threat may be carried out after one or two checks or trades.
_LATEST = 6


def _cashes_in(ply: Ply) -> bool:
    return ply.gain > 0 or ply.is_mate


def _hanging_piece(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, victim = plies[index], plies[index].victim
    if index or victim is None or victim.is_pawn:
        return
    earlier = last_ply(ply.before.position)
    if earlier and earlier.target == victim.square and earlier.victim and earlier.victim.value >= victim.value:
        return
    is_free = not ply.after.attackers(ply.target, victim.side)
    if is_free or (victim.value > ply.piece.value + 1 and len(plies) <= 3):
        yield Pattern(Motif.HANGING_PIECE, 0, (victim.square,))


def _fork(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, scene = plies[index], plies[index].after
    targets = [one for one in scene.targets(ply.piece) if scene.is_threat(ply.piece, one) or scene.winnings(one)]
    if scene.winnings(ply.piece) or plies[-1].is_mate:
        return
    pieces = [one.square for one in targets if not one.is_pawn]
    # The defender may give up a more valuable piece for the forker, in order to save both.
    is_traded = len(plies) == index + 3 and all(one.takes(ply.target) for one in plies[index + 1 :])
    if pieces[1:] and is_traded and plies[-1].gain > ply.piece.value:
        yield Pattern(Motif.FORK, index, tuple(pieces[:2]))
    for prize in targets:
        taken = fate(plies, index, prize.square)
        if taken is None or taken > index + _LATEST or (prize.is_pawn and not _is_all_that_is_won(plies, taken)):
            continue
        others = [one for one in targets if one != prize and not one.is_pawn]
        is_by_the_forker = plies[taken].origin == ply.target or plies[taken].takes(ply.target)
        if others and is_by_the_forker and not _is_uncovered(ply, prize):
            yield Pattern(Motif.FORK, index, tuple(one.square for one in targets if one in (others[0], prize)))


def _is_uncovered(ply: Ply, piece: Piece) -> bool:
    return any(target == piece for _, target in _uncovered(ply))


def _is_all_that_is_won(plies: Plies, index: int) -> bool:
    return levels_of(plies)[-1] <= plies[index].gain and not plies[-1].is_mate


def _pinned_prize(plies: Plies, index: int) -> Iterator[Pattern]:
    """The move pins a piece or attacks a pinned one, which is then lost."""
    ply, scene = plies[index], plies[index].after
    for target in scene.targets(ply.piece):
        taken, pin = fate(plies, index, target.square), scene.pin_on(target)
        if pin is None or taken is None or taken > index + _LATEST or not scene.winnings(target):
            continue
        if pin.allows(plies[taken].target) and (not target.is_pawn or _is_all_that_is_won(plies, taken)):
            yield Pattern(Motif.PIN, index, tuple(one.square for one in pin))


def _pinned_defender(plies: Plies, index: int) -> Iterator[Pattern]:
    """The piece that moves would be lost if a defender were not pinned."""
    ply, scene = plies[index], plies[index].after
    if index + 1 < len(plies) and plies[index + 1].takes(ply.target):
        return
    for defender in scene.attackers(ply.target, ply.piece.side.other):
        pin = scene.pin_on(defender)
        if pin and not pin.allows(ply.target) and (ply.is_check or scene.is_threat(defender, ply.piece)):
            yield Pattern(Motif.PIN, index, (*(one.square for one in pin), ply.target))


def _skewer(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, scene = plies[index], plies[index].after
    for front in scene.targets(ply.piece):
        for line in scene.lines_through(front):
            taken = fate(plies, index, line.behind.square)
            if line.attacker != ply.piece or taken is None or taken > index + 4 or front.value < line.behind.value:
                continue
            if line.behind.is_pawn and not _is_all_that_is_won(plies, taken):
                continue
            has_fled = any(one.origin == front.square for one in plies[index + 1 : taken])
            if has_fled and plies[taken].origin == ply.target and plies[taken].takes(line.behind.square):
                yield Pattern(Motif.SKEWER, index, (front.square, line.behind.square))


def _uncovered(ply: Ply) -> Iterator[tuple[Piece, Piece]]:
    """Yields each line piece that the move has uncovered, with the piece that it now attacks."""
    for attacker in ply.before.attackers(ply.origin, ply.piece.side):
        if ply.after.pieces.get(attacker.square) == attacker:
            for target in ply.after.targets(attacker):
                if ply.origin in between(attacker.square, target.square):
                    yield attacker, target


def _discovered_attack(plies: Plies, index: int) -> Iterator[Pattern]:
    ply = plies[index]
    for attacker, target in _uncovered(ply):
        if target.is_king and target in ply.after.targets(ply.piece):
            yield Pattern(Motif.DOUBLE_CHECK, index, (attacker.square, target.square))
            continue
        taken = fate(plies, index, target.square)
        is_taken = taken is not None and taken <= index + 4 and plies[taken].origin == attacker.square
        # The defender may save the uncovered target, and so lose what the moving piece attacks.
        is_saved = (
            not target.is_pawn
            and ply.after.is_threat(attacker, target)
            and index + 2 < len(plies)
            and plies[index + 1].origin == target.square
            and plies[index + 2].origin == ply.target
            and plies[index + 2].gain > 1
        )
        if target.is_king or is_taken or is_saved:
            yield Pattern(Motif.DISCOVERED_ATTACK, index, (attacker.square, target.square))


def is_trapped(scene: Scene, piece: Piece) -> bool:
    """Whether the piece, whose side is to move, is lost where it stands and on each square that it can go to."""
    position = scene.position
    if piece.is_king or piece.is_pawn or position.checked() or scene.winnings(piece) < 2:
        return False
    if (pin := scene.pin_on(piece)) and pin.behind.is_king:
        return False
    moves = {gesture.move for gesture in position.gestures() if gesture.origin == piece.square}
    flights = (plies_of([position.after(move)])[0] for move in moves)
    return all(flight.after.winnings(flight.piece) > flight.gain for flight in flights)


def _trapped_piece(plies: Plies, index: int) -> Iterator[Pattern]:
    scene = plies[index].after
    for piece in scene.of(scene.position.side):
        taken = fate(plies, index, piece.square)
        is_pinned = taken is not None and scene.pin_on(piece)
        if taken is not None and taken <= index + _LATEST and not is_pinned and is_trapped(scene, piece):
            yield Pattern(Motif.TRAPPED_PIECE, index, (piece.square,))


def _follow_up(plies: Plies, index: int) -> Ply | None:
    """Returns the winner's next move, if it wins something on another square than this one's."""
    if index + 2 >= len(plies) or not _cashes_in(later := plies[index + 2]):
        return None
    return later if later.target not in (plies[index].target, plies[index + 1].target) else None


def _guards(scene: Scene, guard: Square, square: Square, mover: Square) -> bool:
    """A line piece also guards a square behind the piece that is about to move there."""
    if square in scene.attacks[guard]:
        return True
    step = direction(guard, square)
    blockers = [at for at in between(guard, square) if at in scene.pieces]
    return step is not None and scene.pieces[guard].slides(step) and blockers == [mover]


def _capturing_defender(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, later = plies[index], _follow_up(plies, index)
    if later is None or ply.victim is None or later.origin == ply.target:
        return
    if later.gain == 1 and not (plies[-1].is_mate or _is_all_that_is_won(plies, index + 2)):
        return
    if _guards(ply.before, ply.victim.square, later.target, later.origin) and not _is_retaken(later):
        yield Pattern(Motif.CAPTURING_DEFENDER, index, (ply.victim.square, later.target))


def _is_retaken(ply: Ply) -> bool:
    return ply.after.winnings(ply.piece) > 0


def _deflection(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, later = plies[index], _follow_up(plies, index)
    if later is None or (answer := plies[index + 1]).origin not in ply.after.pieces:
        return
    # A piece that attacks two in a line, or two at once, has skewered or forked them.
    is_behind = answer.origin in between(ply.target, later.target)
    if later.origin == ply.target and (is_behind or later.gain > 1):
        return
    is_forced = answer.takes(ply.target) or ply.is_check or answer.origin in ply.after.attacks[ply.target]
    has_left = later.target not in answer.after.attacks[answer.target]
    if (
        is_forced
        and has_left
        and _guards(ply.after, answer.origin, later.target, later.origin)
        and not _is_retaken(later)
    ):
        yield Pattern(Motif.DEFLECTION, index, (answer.origin, later.target))


def _attraction(plies: Plies, index: int) -> Iterator[Pattern]:
    if index + 2 >= len(plies):
        return
    ply, answer, later = plies[index : index + 3]
    lured = answer.piece
    if not answer.takes(ply.target) or lured.value < 5 or lured not in later.after.targets(later.piece):
        return
    taken = fate(plies, index + 2, lured.square)
    if lured.is_king or (taken is not None and taken <= index + _LATEST):
        yield Pattern(Motif.ATTRACTION, index, (answer.origin,))


def _interference(plies: Plies, index: int) -> Iterator[Pattern]:
    later = _follow_up(plies, index)
    if later is None or later.victim is None or _is_retaken(later):
        return
    ply, answer = plies[index : index + 2]
    blocks = [ply.target] if ply.victim is None else []
    blocks += [answer.target] if ply.is_check and answer.victim is None else []
    for guard in ply.before.attackers(later.target, later.victim.side):
        is_cut_off = any(at in between(guard.square, later.target) and at in later.before.pieces for at in blocks)
        if is_cut_off and later.before.pieces.get(guard.square) == guard:
            yield Pattern(Motif.INTERFERENCE, index, (guard.square, later.target))


def _intermezzo(plies: Plies, index: int) -> Iterator[Pattern]:
    ply, later = plies[index], _follow_up(plies, index)
    earlier = plies[index - 1] if index else last_ply(ply.before.position)
    if later is None or earlier is None or earlier.victim is None or not later.takes(earlier.target):
        return
    could_take_back = any(one.target == earlier.target for one in ply.before.position.gestures())
    if could_take_back and (ply.is_check or ply.victim):
        yield Pattern(Motif.INTERMEZZO, index, (earlier.target,))


def _promotion(plies: Plies, index: int) -> Iterator[Pattern]:
    if plies[index].promotes and not plies[index].after.has_drops:
        yield Pattern(Motif.PROMOTION, index, (plies[index].origin,))


_FINDERS = (
    _hanging_piece,
    _attraction,
    _discovered_attack,
    _skewer,
    _fork,
    _pinned_prize,
    _pinned_defender,
    _capturing_defender,
    _deflection,
    _interference,
    _trapped_piece,
    _intermezzo,
    _promotion,
)


def patterns_in(plies: Plies) -> list[Pattern]:
    """Returns the first appearance of each motif, in the order of the line. Its last ply must show the gain."""
    found = dict[Motif, Pattern]()
    for index in range(0, len(plies), 2):
        for pattern in (pattern for finder in _FINDERS for pattern in finder(plies, index)):
            found.setdefault(pattern.motif, pattern)
    if plies[-1].is_mate:
        return [*mate_patterns(plies), *found.values()]
    return list(found.values()) or list(mate_threat(plies))
