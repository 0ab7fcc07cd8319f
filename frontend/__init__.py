"""Poteza. Its commands and file formats are public; every Python module is private."""
