"""Detects a file's format, separator, quoting, header and columns."""
