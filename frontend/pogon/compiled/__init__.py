"""The compiled search, in numba. Only `cache`, `state` and `move_codes` may be imported where numba is absent.

Every number is an int64: mixing it with uint64 would silently give a float. Each kernel takes one record, `s`, that
holds all of a thread's state, because passing a record costs one pointer and passing an array costs seven words.
"""
