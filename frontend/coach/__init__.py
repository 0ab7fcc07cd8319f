"""Says why a move is bad or good, as far as the engine's lines prove it on the board."""
