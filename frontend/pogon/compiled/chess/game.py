"""All that the search needs of chess. `general/game.pyi` describes it."""

# ruff: noqa: F401
from frontend.pogon.compiled.chess.endings import STALEMATE_LOSES, mating_move, plies_to_draw, score_by_rule
from frontend.pogon.compiled.chess.features import (
    FEATURES_A_PLACEMENT,
    HAS_ATTACK_FEATURES,
    feature,
    list_attack_features,
    list_placements,
    output_bucket,
    view_of,
)
from frontend.pogon.compiled.chess.moves import (
    add_quiet_moves,
    add_tactical_moves,
    is_legal,
    is_pseudo_legal,
    is_quiet,
    list_legal_moves,
)
from frontend.pogon.compiled.chess.ordering import (
    escapes,
    find_threats,
    history_slot,
    is_plain_capture,
    is_underpromotion,
    material_gain,
    moved_placement,
    prefetch_history_row,
    squares_of,
    victim,
)
from frontend.pogon.compiled.chess.position import (
    allows_null_move,
    compute_state,
    key,
    key_after,
    make,
    make_root,
    unmake,
)
from frontend.pogon.compiled.chess.scoring import CORRECTION_KEYS, correction_key, damped, score_without_network
from frontend.pogon.compiled.chess.see import see_ge
from frontend.pogon.compiled.chess.state import HISTORY_SLOTS, MAX_MOVES, NO_PLACEMENT, SHAPE, STATE, State
