"""What a user does with every command, and with every route and page of the desk. `waits` times it."""
