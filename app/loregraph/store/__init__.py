"""The durable store, its query snapshots, and the RDF terms that both use."""
