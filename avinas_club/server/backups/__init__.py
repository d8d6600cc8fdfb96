"""Backing up and restoring a whole installation. docs/deploy.md describes the file."""
