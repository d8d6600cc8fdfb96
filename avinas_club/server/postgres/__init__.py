"""Django's PostgreSQL backend, made to fail at once while the database is away and to recover by itself."""
