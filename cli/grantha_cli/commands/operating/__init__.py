"""Commands that run and mend a deployment."""
