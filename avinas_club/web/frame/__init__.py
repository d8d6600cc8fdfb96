"""What every page shares: language, headers, static files and the look of forms."""
