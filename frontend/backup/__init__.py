"""Backing up the user's folder as one ZIP file, and restoring it."""
