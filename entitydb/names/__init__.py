"""What names are made of."""
