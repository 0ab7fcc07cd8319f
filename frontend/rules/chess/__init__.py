"""Chess and Chess960, on python-chess."""
