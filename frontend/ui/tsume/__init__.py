"""Solving a tsume, which is shogi's kind of mating problem."""
