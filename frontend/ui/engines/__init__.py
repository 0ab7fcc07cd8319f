"""Managing engines, and their log."""
