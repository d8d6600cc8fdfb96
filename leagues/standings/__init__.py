"""Tables of results, computed from finished matches."""
