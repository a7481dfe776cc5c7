"""The error that the library and the stages raise."""


class EntityDBError(ValueError):
    """Something that the user can put right. The message names the cause and the remedy."""
