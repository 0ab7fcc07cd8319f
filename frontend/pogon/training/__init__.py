"""Making Pogon's network: `generate` labels positions, and `train` fits the weights to them."""
