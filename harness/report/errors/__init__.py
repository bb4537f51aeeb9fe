"""Error analysis: the most-missed reviews, and what they have in common."""
