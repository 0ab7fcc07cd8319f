"""What a segment holds so that positions, openings and duplicates are found quickly."""
