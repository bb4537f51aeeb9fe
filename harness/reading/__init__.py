"""From users' files to reviews: `understand` decides how to read them, and `read` obeys it."""
