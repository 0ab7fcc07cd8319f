"""Reading chess diagrams in pictures and PDF books."""
