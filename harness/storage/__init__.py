"""Files on disk: the workspace's journal, caches, archives and temporary files."""
