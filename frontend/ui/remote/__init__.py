"""Games against someone elsewhere."""
