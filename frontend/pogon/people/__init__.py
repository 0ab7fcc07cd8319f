"""The model of people: how likely a player of a rating is to play each move, and to blunder."""
