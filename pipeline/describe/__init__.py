"""Roles, cues to gender and quotations, read near each name. `evidence.describe` is the way in."""
