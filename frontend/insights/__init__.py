"""Where a player loses points, beside what people of that rating would lose, and what to work on."""
