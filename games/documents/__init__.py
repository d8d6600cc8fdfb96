"""Sheets, matches and tables as the API serves them and the pages draw them."""
