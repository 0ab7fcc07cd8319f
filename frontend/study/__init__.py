"""Analysis, review and handouts."""
