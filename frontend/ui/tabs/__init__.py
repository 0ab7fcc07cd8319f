"""The set of tabs, and keeping it from one start to the next."""
