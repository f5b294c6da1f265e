"""Bulk loading of users, follows and posts."""
