"""XML, and the formats that are made of it."""
