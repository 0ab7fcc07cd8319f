"""Bringing games in: from files, from sites, from My games and from tabs."""
