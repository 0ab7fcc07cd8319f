"""Games against Pogon in which it plays a library player's openings, or follows the user's repertoire."""
