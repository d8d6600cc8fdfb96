"""The pages where a club is set up, its nights are run and its records are kept."""
