def ending(review):
    """The last four words."""
    return review.words[-4:]
