"""Pogon's shogi. Squares and pieces are rsshogi's numbers: 9 × file + rank, from 0; and kind, with 16 more for gote.

An rsshogi board must be used and freed on the thread that made it, so none outlives its search or is part of a cycle.
"""
