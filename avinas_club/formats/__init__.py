"""Dates have one form in each language: templates write `|date` and `|date:"DATETIME_FORMAT"`."""
