"""Commands for moving through a game and between tabs."""
