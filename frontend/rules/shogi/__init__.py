"""Shogi, on rsshogi."""
