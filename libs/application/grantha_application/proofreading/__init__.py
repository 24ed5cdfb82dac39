"""Reading a stored document again as a person marks it, and turning the marks into events."""
