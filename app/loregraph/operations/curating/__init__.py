"""Renames, moves, merges, splits, adds and bans labels."""

from loregraph.operations.curating.curator import Curator

__all__ = ["Curator"]
