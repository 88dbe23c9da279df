"""The numbers behind the report that the table and the summary do not hold."""
