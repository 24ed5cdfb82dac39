"""Text in six scripts: its sounds, its keys, its language, and its spelling in another script."""
