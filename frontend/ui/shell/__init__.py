"""The frame of the window: pages, commands, menus, the rail and the palette. It knows no feature."""
