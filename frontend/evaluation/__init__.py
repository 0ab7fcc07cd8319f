"""Asking engines about positions, and remembering their answers."""
