"""The public site and API. It only reads, and shows only the canon."""
