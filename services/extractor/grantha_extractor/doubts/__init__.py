"""What may be wrong with a reading, and how far it can be trusted."""
