"""report.html and its figures. They show a `Findings`, and compute no statistics."""
