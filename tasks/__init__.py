"""Luigi tasks and the command line."""
