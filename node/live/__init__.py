"""A running node: sessions joined to brokers, bots, the LAN and a front end."""
