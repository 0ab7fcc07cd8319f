"""Settings, and backups of the user's folder."""
