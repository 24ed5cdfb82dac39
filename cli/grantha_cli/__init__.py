"""The `grantha` command, and the only package that imports several services."""
