"""Sabourin and Genest (1994): the extended shadow code on 15 masks, with a classifier for each and a vote."""

from paraph.methods.shadow_code.method import load

__all__ = ["load"]
