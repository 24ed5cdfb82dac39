"""Pages only read. Their forms go to the API."""
