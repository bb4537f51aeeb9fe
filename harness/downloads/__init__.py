"""Pinned public files, fetched once into the cache."""
