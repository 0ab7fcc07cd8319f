"""Moves, results and numbers as text in the user's language."""
