"""The library's compiled path for chess, on Pogon's move generator. Only `loader` may be imported without numba."""
