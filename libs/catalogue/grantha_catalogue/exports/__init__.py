"""The files that people take away: the canon in each format, and a batch's report."""
