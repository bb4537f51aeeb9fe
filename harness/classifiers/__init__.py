"""The classifiers. Each is a frozen dataclass of settings, whose `fit` returns a fitted one."""
