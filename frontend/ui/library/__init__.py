"""The library in the window: the list of games, the explorer and a player's page."""
