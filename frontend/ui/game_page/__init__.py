"""The page that shows one game: its board, and what stands beside it."""
