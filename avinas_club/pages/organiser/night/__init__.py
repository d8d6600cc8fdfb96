"""The organiser's pages for a night, a season and their matches."""
