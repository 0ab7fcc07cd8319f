"""The guided review: a game's story, a lesson for each moment that decided it, and one thing to work on."""
