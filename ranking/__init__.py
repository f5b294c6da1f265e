"""Candidates in, an order and its reasons out."""
