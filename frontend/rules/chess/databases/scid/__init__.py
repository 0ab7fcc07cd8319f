"""Scid's databases: an index (.si4), names (.sn4) and games (.sg4)."""
