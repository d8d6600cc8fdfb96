"""What guards the service: proxies, request sizes and rates, guessing, and expiry. See docs/security.md."""
