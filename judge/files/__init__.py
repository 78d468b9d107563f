"""Reading text and YAML, atomic writes, locks and the cache."""
