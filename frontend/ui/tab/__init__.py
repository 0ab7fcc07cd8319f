"""One tab: a game, its board and its panels."""
