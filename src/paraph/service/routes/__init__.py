"""The routes under /v1. A function's docstring is its entry in the OpenAPI description."""
