"""From users' files to reviews: the planner decides how to read them, and the reader obeys."""
