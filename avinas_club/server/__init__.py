"""Running the service: its processes, its database and its health."""
