"""Users' own feature functions."""
