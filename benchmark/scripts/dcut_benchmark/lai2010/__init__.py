"""Lai (2010): its figures, and the FDR and speed of its statistics."""
