"""Getting data ready, and the cache's seed."""
