"""What several services do alike: follow the rules, obey a batch's pause, let it settle, and ask Gemini."""
