"""SVMlight's file formats and programs. Nothing here knows about text."""
