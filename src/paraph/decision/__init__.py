"""Similarity to decision: calibration, policy and reasons."""
