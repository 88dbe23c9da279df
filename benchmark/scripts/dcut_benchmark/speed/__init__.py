"""Time and memory, beside the standard tools."""
