"""PDF books: their pages, their diagrams and the moves in their text."""
