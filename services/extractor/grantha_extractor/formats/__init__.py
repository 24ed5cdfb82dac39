"""From a document's bytes to styled lines, in a passage for each composition."""
