"""Cutting a document into songs, and writing each as a record."""
