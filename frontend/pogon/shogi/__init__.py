"""Pogon's shogi, which uses rsshogi's numbers for squares and pieces.

A square is 9 × file + rank, both counted from 0. A piece is its kind, plus 16 if it is gote's.

An rsshogi board must be used and freed on the thread that made it, so none outlives its search or is part of a cycle.
"""
