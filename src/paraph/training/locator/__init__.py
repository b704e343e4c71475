"""Train the network that finds signatures on pages."""
