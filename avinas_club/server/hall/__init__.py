"""What `avinas hall` adds to `serve --lan`: the control page, and backups that make themselves."""
