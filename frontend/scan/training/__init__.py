"""Draws pictures of boards, and trains the networks on them. Poteza itself never runs this."""
