"""Setting up a position from a picture of a board."""
