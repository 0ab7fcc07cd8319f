"""Reading a PDF book beside a board."""
