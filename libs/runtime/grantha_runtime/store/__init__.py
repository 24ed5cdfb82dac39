"""A store is one log, one database and one blob store, which belong together."""
