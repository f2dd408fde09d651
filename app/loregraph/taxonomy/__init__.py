"""Learns a subject taxonomy from term matrices: topics from above, concepts and their is-a links from below."""
