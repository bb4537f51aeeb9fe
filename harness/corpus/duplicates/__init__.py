"""Finds copies and near copies of texts: sketches propose pairs, and alignment confirms them."""
