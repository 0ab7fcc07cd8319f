"""The user's files: settings, engines, themes and translations."""
