"""Corpora, protocols, metrics and plots."""
