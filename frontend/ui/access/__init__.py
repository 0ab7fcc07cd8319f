"""Playing and studying without seeing the screen: announcements, speech, and keys that ask about the game."""
