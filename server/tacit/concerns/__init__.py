"""Files to a topic model to named concerns."""
