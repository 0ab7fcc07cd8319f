"""The search, written once for every game.

These modules are never imported from here. `chess.search` and `shogi.search` are both `search.py`, and their relative
imports lead to that game's `game.py` and `margins.py`. The two stub files here say what a game must offer.
"""
