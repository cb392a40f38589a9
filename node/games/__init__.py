"""A kit for each game: what people type, how it is drawn, and its bots."""
