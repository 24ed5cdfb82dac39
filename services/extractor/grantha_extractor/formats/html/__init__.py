"""Web pages: a reader for each listed site, and a general one."""
