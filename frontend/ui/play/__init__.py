"""Starting a game, and what a player sees and does in one."""
