"""The compiled search's chess: its board, its network's inputs and its margins."""

from frontend.pogon.compiled import GENERAL

__path__.append(GENERAL)
