"""What is worked out from many rows: audits, the dashboard, gaps, a replay's impact and the digest."""
