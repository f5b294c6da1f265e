"""Accounts, tokens, follows, and what a request may know about its viewer."""
