"""A whole club as one JSON file. docs/export.md describes the format."""
