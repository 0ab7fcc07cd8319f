"""Training in the window: its dialog, its commands and the tab that shows its drills."""
