"""Playing on Lichess through its Board API, and fetching its games and studies."""
