"""A made-up club to look around."""
