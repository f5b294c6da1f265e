"""Runs the embedded servers and the product's processes on one machine."""
