"""Learning algorithms on arrays."""
