"""Train the networks that lift signatures off a page."""
