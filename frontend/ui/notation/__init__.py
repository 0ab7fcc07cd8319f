"""The moves of a game: showing them, stepping through them and typing them."""
