"""Classes, how labels resolve to them, and measures of a classifier's answers."""
