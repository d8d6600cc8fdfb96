"""The pages of ratings and statistics."""
