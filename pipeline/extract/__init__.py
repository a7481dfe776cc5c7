"""Finding the names in documents."""
