"""Texts as columns of tokens and tags, which are computed once for a whole run."""
