"""Enrichers read the graph, call an algorithm, and return triples. `docs/enrichers.md` shows how to write one."""
