"""Accounts: who must sign, and what larger amounts call for."""
