"""Keeps a workspace consistent: what is stale, what is hidden, and what it remembers."""
