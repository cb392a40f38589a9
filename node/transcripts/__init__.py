"""Games written down in words: reading them, checking them, and writing them."""
