"""The admin pages of accounts and service keys."""

from graph.admin import accounts, service_keys

__all__ = ["accounts", "service_keys"]
