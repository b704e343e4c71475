"""The two papers' experiments, on any corpus that is large enough."""
