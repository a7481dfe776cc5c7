"""Mention detection and tracking, after Ittycheriah et al. (2003). `tracker.track` is the way in."""
