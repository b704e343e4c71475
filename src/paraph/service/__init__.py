"""The HTTP API and the pages for reviewers, over one registry."""
