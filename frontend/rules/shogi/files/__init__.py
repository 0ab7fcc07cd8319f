"""KIF, KI2, CSA and SFEN files.

rsshogi's own readers are not used: its KIF reader drops a variation inside a variation. These also read on past a
mistake, and say which line it is in.
"""
