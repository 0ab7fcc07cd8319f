"""The first screen: what stands beside an empty board."""
