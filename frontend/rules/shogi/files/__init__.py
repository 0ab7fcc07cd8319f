"""KIF, KI2, CSA and SFEN files.

rsshogi's own readers are not used: its KIF reader drops a variation inside a variation, and none of them reads on past
a mistake or says which line it is in.
"""
