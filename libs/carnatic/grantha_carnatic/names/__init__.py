"""The ragas, talas, composers, deities and temples that are known, and what a printed name means."""
