"""The Avinas Club service: settings, commands, the API and the pages."""
