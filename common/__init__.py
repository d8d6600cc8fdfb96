"""What is about no subject: refusals, safe retries, strict fields and queueing."""
