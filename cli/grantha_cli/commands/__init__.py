"""The commands, a file for each family. Each exports a Typer `app`."""
