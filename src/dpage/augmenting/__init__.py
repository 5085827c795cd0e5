"""Enlarging a table with reworded rows."""
