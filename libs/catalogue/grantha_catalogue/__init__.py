"""Reading the read models, for the command and the pages alike. It writes nothing."""
