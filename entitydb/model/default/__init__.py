"""The default model: each name follows an antecedent, and the names that are joined so make a row."""
