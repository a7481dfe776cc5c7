"""Documents, the readers of users' files, and the named corpora."""
