"""What did this person claim? Nothing here sees the key."""
