"""Signing in, and setting a club up."""
