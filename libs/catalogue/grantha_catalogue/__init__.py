"""What people read: queries on the read models, search, reports and exports."""
