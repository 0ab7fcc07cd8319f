"""Recovering from damage, and reading a library of version 1."""
