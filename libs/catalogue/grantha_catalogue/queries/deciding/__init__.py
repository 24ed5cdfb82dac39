"""What people have decided, and what came of it."""
