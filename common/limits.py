"""Bounds on what people type, the same in pages, the API and files."""

MAX_NAME = 100
YEARS = range(1900, 2200)
