"""Reviews proposals and publishes the canon."""
