"""Reads spreadsheets as people save them. Nothing here knows Django or the database."""
