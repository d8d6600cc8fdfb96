"""Ratings. Only the workers load numpy and scipy, so this file imports nothing."""
