"""Posts: writing them, caching them, and who may see them."""
