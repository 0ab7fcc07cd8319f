"""The library of games. The window imports only `records`, `filters`, `requests` and `places`, which need no numpy."""
