"""Showing what engines think: lines, scores and the table of a search."""
