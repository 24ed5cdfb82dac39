"""Handing each event to a service at least once, with one effect: the loop, its ledger and its jobs."""
