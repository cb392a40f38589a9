"""The kit of The Coloured Space Game."""
