"""The database, its tables and the original files."""
