"""The library of games. The window imports only `records`, `filters`, `requests`, `listener` and `places`."""
