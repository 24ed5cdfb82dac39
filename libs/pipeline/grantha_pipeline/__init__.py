"""What several services do alike: follow the rules, obey a batch's pause, and ask Gemini."""
