"""The mathematics and the samplers."""
