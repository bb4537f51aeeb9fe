"""Thread pools that can be cancelled, and forked helper processes."""
