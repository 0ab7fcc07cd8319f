"""A game that is being looked at, and its storage."""
