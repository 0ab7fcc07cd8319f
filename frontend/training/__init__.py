"""Training: cards from repertoires, mistakes and puzzles, their schedule, and the drill that asks them."""
