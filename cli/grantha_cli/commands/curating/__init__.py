"""Commands by which a curator decides."""
