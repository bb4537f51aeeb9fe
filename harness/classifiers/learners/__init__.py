"""The learning algorithms. Each is a frozen dataclass of settings with a `fit` method."""
