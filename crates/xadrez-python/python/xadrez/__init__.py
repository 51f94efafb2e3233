"""Fast chess under the names of python-chess."""
