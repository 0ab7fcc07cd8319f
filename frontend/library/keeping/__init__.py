"""Looking after a library: deleting, merging, checking and moving."""
