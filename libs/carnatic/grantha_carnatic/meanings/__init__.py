"""What a source prints under `Meaning`: telling the meanings from the rest, and placing each once."""
