"""Opening, listing, saving and exporting games."""
