"""Reviews reviews, divided into splits or folds."""
