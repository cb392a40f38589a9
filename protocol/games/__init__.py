"""The contract that a game meets, and the rules of each game, in canonical moves only."""
