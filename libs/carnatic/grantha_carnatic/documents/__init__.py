"""A document's source, its pages and its versions."""
