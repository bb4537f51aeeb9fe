"""The stages as plain functions. The command line and the Python API both call these."""
