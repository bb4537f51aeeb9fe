"""From a classifier's name, or its table in experiments.toml, to classifier objects."""
