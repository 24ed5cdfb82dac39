"""What people ask for, as events. Nothing here appends them."""
