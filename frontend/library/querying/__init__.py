"""Answering questions about the games: lists, the explorer, players, doubles and exports."""
