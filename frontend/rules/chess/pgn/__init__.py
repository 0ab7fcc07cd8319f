"""PGN: `source` opens a file, `splitter` finds its games, `reader` reads one and `writer` writes one."""
