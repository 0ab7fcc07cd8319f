"""The games that are open in a window, and how a feature reaches them."""
