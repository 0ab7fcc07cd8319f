"""Engine matches. One coordinator schedules the games and writes the file; worker processes play them."""
