"""Pogon, the bundled engine. It always runs in a process of its own."""
