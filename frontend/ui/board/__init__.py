"""The board: it is given a grid, pieces and legal gestures, and knows no rule."""
