"""PostgreSQL, its migrations, and the blobs."""
