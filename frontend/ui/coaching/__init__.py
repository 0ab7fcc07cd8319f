"""The coach in the window: the answers to Why? and Why not this?, and the question before a blunder."""
