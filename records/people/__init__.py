"""Merging, erasing and exporting one person's records."""
