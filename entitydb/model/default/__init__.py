"""The default model: the paper's table, with ordered forms, noise, burstiness and context."""
