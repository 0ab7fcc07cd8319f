"""Engine lines, hints and the mate search."""
