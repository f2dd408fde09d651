"""Text analysis on plain strings and arrays: tokens, words, phrases and WordNet."""
