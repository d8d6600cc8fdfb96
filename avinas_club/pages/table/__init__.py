"""The page at the table."""
