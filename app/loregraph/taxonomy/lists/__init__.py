"""Organises a plain list of terms: gathers clues to each term's parent, weighs them, and picks a tree."""
