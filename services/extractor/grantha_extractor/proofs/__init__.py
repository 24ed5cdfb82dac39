"""A reading as a curator proofreads it: each line with its role, and the questions that are left."""
