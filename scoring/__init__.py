"""The rules of Avinas, on the standard library alone. It knows seats and sides, not people."""
