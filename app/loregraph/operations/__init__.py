"""What `Library` does beyond reading and writing, one module for each group of methods."""
