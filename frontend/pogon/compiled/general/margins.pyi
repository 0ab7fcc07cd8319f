# Each game's tuned constants. Scores are in hundredths of a pawn.

ASPIRATION_WINDOW: int
REVERSE_FUTILITY_PER_PLY: int
NULL_MOVE_SCORE_PER_PLY: int
FUTILITY_BASE: int
FUTILITY_PER_PLY: int
QUIESCENCE_FUTILITY: int  # An even exchange does not save a position that is this far below alpha.
LATE_MOVES_BASE: int
QUIET_SEE_PER_PLY_SQUARED: int
CAPTURE_SEE_PER_PLY: int
SINGULAR_PER_TWO_PLIES: int
DOUBLE_EXTENSION: int
REDUCTION_BASE: float
REDUCTION_DIVISOR: float
VICTIM_WEIGHT: int
LARGEST_CORRECTION: int
TEMPO: int  # What two evaluations in a row add up to, only because each counts the turn to move.
BONUS_A_GAIN: int
RAZORING_PER_PLY: int
DEEPER_SEARCH: int  # A reduced move that beats the best by this much is searched again a ply deeper.
CLEAR_CUTOFF: int  # A cutoff by this much earns a larger history bonus.
