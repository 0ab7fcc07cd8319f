"""The panel of what people of a rating play, and the search for traps."""
