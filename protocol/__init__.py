"""What all nodes must agree on. Pure: no I/O, clock, randomness or asyncio."""
