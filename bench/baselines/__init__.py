"""Conventional Django feeds, served by the same process settings as the product."""
