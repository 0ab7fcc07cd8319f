"""Commands that ask an engine: analysis, a hint and the search for mate."""
