"""Changing a game: its tree, comments, symbols, tags and start position."""
