"""One module for each command. Each offers `register(app)`, and imports heavy code only when it runs."""
