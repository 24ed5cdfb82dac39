"""The curator's desk: the API, and the pages that are drawn from it."""
