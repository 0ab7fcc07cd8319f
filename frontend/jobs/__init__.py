"""Long work: the `Job` that reports on it, and the worker processes that do it."""
