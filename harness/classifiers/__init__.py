"""The classifiers. Each is a frozen dataclass of settings, with `fit` and `score`."""
