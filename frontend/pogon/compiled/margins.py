"""The search's constants. Each game has its own values, which `training/tune.py` tunes by playing games."""

from typing import NamedTuple


class Margins(NamedTuple):
    """Scores are in the game's centipawns, and reductions in 1/1024 ply. A weight of 1024 counts a value in full."""

    aspiration_window: int

    reverse_futility_base: int
    reverse_futility_per_ply: int
    reverse_futility_improving: int
    reverse_futility_correction: int
    razoring_per_ply: int
    null_move_reduction: int
    null_move_reduction_per_ply: int
    null_move_score_per_ply: int
    probcut: int
    """A capture that beats beta by this much in a shallow search cuts the node off. With 0, that is never tried."""

    late_moves_base: int
    late_moves_weight: int
    """So many quiet moves are searched: the base, and the square of the depth at this weight."""
    futility_base: int
    futility_per_ply: int
    history_threshold_per_ply: int
    quiet_see_per_ply_squared: int
    capture_see_per_ply: int
    capture_see_history: int
    quiescence_futility: int
    """An even exchange does not save a position that is this far below alpha."""
    quiet_see_history: int

    singular_depth: int
    singular_per_16_plies: int
    double_extension: int
    deeper_search: int
    """A reduced move that beats the best by this much is searched again a ply deeper."""

    reduction_base: int
    reduction_scale: int
    reduction_cut_node: int
    reduction_not_improving: int
    reduction_on_pv: int
    reduction_many_cutoffs: int
    reduction_table_capture: int
    reduction_check: int
    reduction_killer: int
    reduction_escape: int
    reduction_capture: int
    reduction_history: int
    reduction_capture_history: int
    reduction_correction: int
    """Moves are reduced less where the evaluation has needed much correction."""

    victim_weight: int
    escape_bonus: int
    """A quiet move comes earlier if it takes a piece away from a cheaper attacker, and later if it meets one."""
    bonus_per_ply: int
    largest_bonus: int
    penalty_per_ply: int
    largest_penalty: int
    clear_cutoff: int
    """A cutoff by this much earns a larger history bonus."""
    tempo: int
    """Two evaluations in a row add up to this, only because each counts the turn to move."""
    bonus_a_gain: int
    last_move_bonus: int

    largest_correction: int
    correction_weight: int
    move_correction_weight: int
    """This is the weight of the correction that belongs to the last two moves."""
