"""The result files: their names, their formats, and how they replace earlier ones."""
