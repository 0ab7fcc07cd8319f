"""The Options and Help menus."""
