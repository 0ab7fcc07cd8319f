"""Players, the referee, and all else that moves a game along without a window."""
