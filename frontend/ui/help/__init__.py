"""Help: the manual, the palette, and what Poteza is."""
