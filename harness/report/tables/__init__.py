"""The tables that several studies share, and how a table is printed."""
