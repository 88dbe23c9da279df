"""Calls become the table and the summary of a contrast."""
