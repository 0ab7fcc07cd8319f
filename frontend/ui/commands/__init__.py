"""What the menus and buttons do, one group of commands a file."""
