"""What games grow from: rulebooks and decks."""
