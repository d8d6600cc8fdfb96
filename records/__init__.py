"""The work that spans every app: import, export, merge and erase."""
