"""What anyone may follow: a club's pages, the projector, the embedded standings and the printouts."""
