"""Reviews: read from files, split, tokenised and tagged."""
