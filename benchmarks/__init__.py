"""Times whole commands beside their peers: `make bench`."""
