"""What is done with a whole record: checking it, comparing it, sampling it and showing it in public."""
