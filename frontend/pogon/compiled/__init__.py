"""The compiled search, in numba. `general/` is the search, and `chess/` and `shogi/` are the games that it plays.

Every number is an int64: mixing it with uint64 would silently give a float. Each kernel takes one record, `s`, that
holds all of a thread's state, because passing a record costs one pointer and passing an array costs seven words.

Only `cache`, `shape`, and the modules named `state` and `codes` may be imported where numba is absent.
"""

from pathlib import Path

GENERAL = str(Path(__file__).with_name("general"))
"""Each game's package adds this folder to its path, and so gets a copy of the search that is compiled for it alone."""
