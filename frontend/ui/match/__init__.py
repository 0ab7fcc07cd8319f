"""Setting up and watching engine matches."""
