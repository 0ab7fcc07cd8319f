"""The search, written once for every game.

These modules are never imported from here. `chess.search` and `shogi.search` are both `search.py`, and their relative
imports lead to that game's `game.py`. The stub file here says what a game must offer.
"""
