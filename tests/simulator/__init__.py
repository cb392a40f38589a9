"""Real sessions and real stores, on a simulated network and clock. See docs/simulator.md."""
