"""Games against someone elsewhere: a friend on the network, or a player on Lichess."""
