"""The command that measures classification."""
