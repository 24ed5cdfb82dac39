"""What operators do to a store: rebuild it, back it up, check it and probe it."""
