"""The library's files: the catalogue, the segments, and how games are coded in them."""
