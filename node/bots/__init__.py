"""Bots that play any game, knowing only its contract."""
