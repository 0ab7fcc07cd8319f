"""Drawing a board with QtGui alone, for the window, pictures and handouts."""
