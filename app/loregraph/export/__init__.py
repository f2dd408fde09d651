"""Writes a library out, in each of its formats."""
