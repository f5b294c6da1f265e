"""Writes what the importers read."""
