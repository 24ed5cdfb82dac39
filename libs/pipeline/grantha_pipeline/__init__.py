"""What several services do alike: follow the rules, pause a batch, wait for a request, and ask Gemini."""
