"""Cases: scoring, the log, review and search."""
