"""What all board games share: sides, positions, the move tree, clocks and outcomes."""
