"""Takes a file into a club, whole or not at all, while its tables go on playing."""
