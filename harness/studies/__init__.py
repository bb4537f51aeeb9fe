"""The kinds of study. Each owns its folder, partition, command line, tables and page."""
