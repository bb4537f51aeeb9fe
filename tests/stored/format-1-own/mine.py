def last_words(review):
    return review.words[-3:]


def length(review):
    return {"sentences": len(review.sentences) / 10}
