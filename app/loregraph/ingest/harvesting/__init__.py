"""Harvests an OAI-PMH repository: first into a spool on disk, and then, in one commit, into a source."""
