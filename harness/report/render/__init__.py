"""Turns templates into a Markdown report and a self-contained HTML page."""
