"""Signers and their references: enrolment, templates, export and erasure."""
