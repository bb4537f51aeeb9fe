"""Lexicons, word lists and the subjectivity model that features rely on."""
