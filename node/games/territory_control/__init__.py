"""The kit of Territory Control."""
