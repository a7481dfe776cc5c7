"""The user's own list of people, and which names in a table are theirs."""
