"""Decodes each file format into rows of text cells."""
