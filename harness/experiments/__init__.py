"""Hold-out, cross-validation, the replication and every search: one evaluator, given splits."""
