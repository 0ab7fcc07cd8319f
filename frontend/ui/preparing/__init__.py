"""The page of an opponent's report."""
